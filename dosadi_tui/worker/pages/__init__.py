"""Pages of details, written in the worker from the run as it stands."""

from dosadi_tui.text.page import Link, Page
from dosadi_tui.worker.pages.colony import colonist_page, crew_page
from dosadi_tui.worker.pages.council import councillor_page
from dosadi_tui.worker.pages.records import quiet_day_page, record_page
from dosadi_tui.worker.pages.work import lockdown_page, work_page
from sim.simulation import Simulation


def page_for(simulation: Simulation, link: Link) -> Page:
    if link.kind == "record":
        return record_page(simulation, link)
    if link.kind == "day":
        return quiet_day_page(simulation, link)
    if link.kind == "lockdown":
        return lockdown_page(simulation)
    by_id = {
        "work": work_page,
        "crew": crew_page,
        "colonist": colonist_page,
        "councillor": councillor_page,
    }
    return by_id[link.kind](simulation, link.id)
