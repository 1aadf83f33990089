"""Pages of details, written in the worker from the run as it stands."""

from itertools import takewhile

import attrs

from dosadi_tui.text.page import Link, Page
from dosadi_tui.worker.frames.truth import seen
from dosadi_tui.worker.pages.colonist import colonist_page
from dosadi_tui.worker.pages.councillor import councillor_page
from dosadi_tui.worker.pages.crew import crew_page
from dosadi_tui.worker.pages.estimates import prompt_page
from dosadi_tui.worker.pages.lockdown import lockdown_page
from dosadi_tui.worker.pages.records import record_page
from dosadi_tui.worker.pages.truth import true_episodes, truth_about
from dosadi_tui.worker.pages.work import work_page
from sim.core.errors import InputError, quote
from sim.views import RunView


def page_for(view: RunView, link: Link, reveals: bool = False) -> Page:
    """The page that a link opens. Only with `reveals` does it say more than the council knows."""
    view = seen(view, reveals)
    page = _page(view, link, reveals)
    if reveals and not page.gone:
        opening = list(takewhile(lambda entry: entry.text, page.entries))
        rest = page.entries[len(opening) :]
        return attrs.evolve(page, entries=(*opening, *truth_about(view, link), *rest))
    return page


def _page(view: RunView, link: Link, reveals: bool) -> Page:
    match link.kind:
        case "record":
            return record_page(view, link)
        case "prompt":
            return prompt_page(view, link)
        case "work":
            return work_page(view, link.id)
        case "crew":
            return crew_page(view, link.id)
        case "colonist":
            return colonist_page(view, link.id, true_episodes(view, link.id) if reveals else None)
        case "councillor":
            return councillor_page(view, link.id)
        case "lockdown":
            return lockdown_page(view, link)
    raise InputError(f"There is no page for a link of the kind {quote(link.kind)}.")
