"""Pages of details, written in the worker from the run as it stands."""

import attrs

from dosadi_tui.text.page import Link, Page
from dosadi_tui.worker.pages.colonist import colonist_page
from dosadi_tui.worker.pages.councillor import councillor_page
from dosadi_tui.worker.pages.crew import crew_page
from dosadi_tui.worker.pages.estimates import prompt_page
from dosadi_tui.worker.pages.lockdown import lockdown_page
from dosadi_tui.worker.pages.records import record_page
from dosadi_tui.worker.pages.truth import truth_about
from dosadi_tui.worker.pages.work import work_page
from sim.core.errors import InputError, quote
from sim.simulation import Simulation


def page_for(simulation: Simulation, link: Link, reveals: bool = False) -> Page:
    """Only with `reveals` does a page say more than the council can know."""
    page = _page(simulation, link, reveals)
    if reveals and not page.gone:
        return attrs.evolve(page, entries=(*truth_about(simulation, link), *page.entries))
    return page


def _page(simulation: Simulation, link: Link, reveals: bool) -> Page:
    match link.kind:
        case "record":
            return record_page(simulation, link)
        case "prompt":
            return prompt_page(simulation, link)
        case "work":
            return work_page(simulation, link.id)
        case "crew":
            return crew_page(simulation, link.id)
        case "colonist":
            return colonist_page(simulation, link.id, reveals)
        case "councillor":
            return councillor_page(simulation, link.id)
        case "lockdown":
            return lockdown_page(simulation)
    raise InputError(f"There is no page for a link of the kind {quote(link.kind)}.")
