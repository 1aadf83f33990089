"""Following a run and reading its records."""

from dosadi_tui.protocol.frames import Frame, ReportRow
from dosadi_tui.protocol.map import ColonyMap, GetMap
from dosadi_tui.protocol.watching import Acknowledge, GetPage, NextFrame, Reveal, UnfoldReports
from dosadi_tui.text.page import Page
from dosadi_tui.worker.client import Client, Later
from dosadi_tui.worker.frames.crews import reports_of_day
from dosadi_tui.worker.frames.map import colony_map
from dosadi_tui.worker.pages import page_for
from sim.views import WorkType


def next_frame(client: Client, request: NextFrame) -> Later[Frame]:
    read_only = bool(client.hello and client.hello.read_only)
    client.session.screens[client.cursor] = client.name + (" (read-only)" if read_only else "")
    while wait := client.cursor.due_in(request.gap):
        yield wait
    return client.cursor.next_frame(read_only)


def reveal(client: Client, request: Reveal) -> None:
    client.cursor.reveal(request.on)


def get_map(client: Client, request: GetMap) -> ColonyMap:
    return colony_map(client.sim.view, request, client.cursor.reveals)


def get_page(client: Client, request: GetPage) -> Page:
    return page_for(client.sim.view, request.link, client.cursor.reveals)


def unfold_reports(client: Client, request: UnfoldReports) -> tuple[ReportRow, ...]:
    return reports_of_day(
        client.sim.view, WorkType(request.work), request.day, reveals=client.cursor.reveals
    )


def acknowledge(client: Client, request: Acknowledge) -> None:
    client.sim.acknowledge(request.ids)
