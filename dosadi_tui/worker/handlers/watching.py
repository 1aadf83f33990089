"""Following a run and reading its records."""

from dosadi_tui.protocol.frames import Frame
from dosadi_tui.protocol.watching import GetPage, MarkSeen, NextFrame
from dosadi_tui.text.page import Page
from dosadi_tui.worker.client import Client, Later
from dosadi_tui.worker.pages import page_for


def next_frame(client: Client, request: NextFrame) -> Later[Frame]:
    read_only = bool(client.hello and client.hello.read_only)
    client.session.screens[client.cursor] = client.name + (" (read-only)" if read_only else "")
    while wait := client.cursor.due_in(request.gap):
        yield wait
    return client.cursor.next_frame(read_only)


def get_page(client: Client, request: GetPage) -> Page:
    return page_for(client.sim, request.link, request.reveals)


def mark_seen(client: Client, request: MarkSeen) -> None:
    history, seen = client.sim.history, set(request.ids)
    history.unread -= seen
    history.acknowledged |= seen.intersection(alert.id for alert in history.alerts)
