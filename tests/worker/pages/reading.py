"""Reading pages as a screen would."""

from dosadi_tui.protocol.watching import GetPage, Reveal
from dosadi_tui.text.page import Link
from dosadi_tui.text.spans import plain
from dosadi_tui.worker.pages import page_for
from tests.worker.support import ask

WATER = "water_handling"


def read(client, target, reveals=False):
    """`target` is a link or a record."""
    link = target if isinstance(target, Link) else Link("record", target.id, target.tick)
    ask(client, Reveal(reveals))
    return ask(client, GetPage(link))


def text_of(page):
    return "\n".join(plain(entry.text) for entry in page.entries)


def opening_of(page):
    return plain(page.entries[0].text)


def rows_of(page):
    """Each line as its words."""
    return [line.split() for line in text_of(page).splitlines()]


def links_of(page, prefix=""):
    return [each.link for each in page.entries if each.link and each.link.id.startswith(prefix)]


def events_of(client, kind):
    history = client.sim.history
    events = [*history.alerts, *history.events]
    return [each for each in events if kind in (each.kind, each.details.get("event_type"))]


def titles_by_enter(client, link):
    """Of the pages that enter alone leads through, and the last of them."""
    titles = []
    while link:
        page = read(client, link)
        titles.append(page.title)
        link = page.start
    return titles, page


def every_page(client, reveals=False):
    """By link: those of each work type, councillor and record, and all that they lead to."""
    view = client.sim.view
    records = view.records
    waiting = [Link("work", work.value) for work in view.work]
    waiting += [Link("lockdown", ""), *(Link("councillor", key) for key in view.councillors)]
    shelves = records.alerts, records.events, records.votes, records.graves
    waiting += [Link("record", each.id, each.tick) for shelf in shelves for each in shelf]
    ask(client, Reveal(reveals))
    pages = {}
    while waiting:
        if (link := waiting.pop()) not in pages:
            pages[link] = page_for(view, link, client.cursor.reveals)
            waiting += links_of(pages[link])
    return pages
