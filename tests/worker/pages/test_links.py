"""The ways from page to page, under both models."""

import json

import pytest

from dosadi_tui.protocol.clock import Rewind, Step
from dosadi_tui.text.page import Link
from sim import commands
from sim.core.clock import TICKS_PER_DAY as DAY
from tests.worker.pages.reading import (
    WATER,
    events_of,
    every_page,
    links_of,
    read,
    text_of,
    titles_by_enter,
)
from tests.worker.support import ask, settle, under_both_models

pytestmark = under_both_models


@pytest.fixture
def open_client(open_client):
    """In a drought, so that there is something to decide."""

    def opened(days=0, **more):
        client = open_client(population=48, **{"shocks.enabled": False}, **more)
        client.apply(commands.Shock(WATER, 2.5, 20))
        ask(client, Step(days * DAY))
        return settle(client)

    return opened


def test_enter_alone_leads_from_a_staffing_change_to_the_episodes_behind_it(open_client):
    client = open_client(8)
    work = read(client, Link("work", WATER))
    link = links_of(work, "move:")[-1]
    titles, page = titles_by_enter(client, link)
    assert titles[:3] == ["Move", "Order", "Vote"]
    assert titles[-1].startswith("Report on Water")
    assert ("Briefing" in titles) == (client.sim.model == 2)
    assert "work episodes" in text_of(page)
    crew = read(client, links_of(page, "crew:")[0])
    colonist = text_of(read(client, links_of(crew, "colonist:")[0]))
    for heading in ("Needs", "Proficiency", "Beliefs", "Episodes"):
        assert heading in colonist


def test_a_councillors_weight_is_worked_out_factor_by_factor(open_client):
    client = open_client()
    ada = client.sim.world.council.find("Ada")
    scores = ada.performance
    scores.quality_score = scores.speed_score = scores.feedback_score = scores.success_rate = 0.92
    ada.happiness = 80
    bonus = client.sim.settings.voting.weights.specialization["coding"]
    text = text_of(read(client, Link("councillor", ada.id)))
    for step in ("1.00  base", "1.88  for performance", "1.12  for happiness", "2.11  on most"):
        assert step in text
    assert f"{1.88 * 1.12 * bonus:.2f}  on Water, Climate" in text


def test_a_fired_councillors_page_becomes_the_firing_with_its_causes(open_client):
    client = open_client()
    link = Link("councillor", client.sim.world.council.find("Bob").id)
    client.apply(commands.Criticise("Bob", "Late again"))
    client.apply(commands.Fire("Bob"))
    page = read(client, link)
    assert page.title == "Firing"
    assert "Late again" in text_of(page)


def test_a_record_that_has_aged_out_offers_a_rewind_that_brings_it_back(open_client):
    client = open_client(2, **{"history.records": 100})
    first = client.sim.history.reports[0]
    link = Link("record", first.id, first.tick)
    ask(client, Step(25 * DAY))
    page = read(settle(client), link)
    assert page.gone
    assert page.entries[-1].link == Link("rewind", "", first.tick)
    ask(client, Rewind(first.tick))
    assert not read(settle(client), link).gone


def test_enter_on_a_shocked_work_type_and_on_its_shock_reaches_a_vote(open_client):
    client = open_client(6)
    (shock,) = events_of(client, "shock")
    assert titles_by_enter(client, Link("work", WATER))[0][:2] == ["Water", "Vote"]
    assert read(client, read(client, shock).start).title == "Vote"


def test_each_change_of_happiness_says_whose_it_is_even_once_they_have_left(open_client):
    client = open_client()
    client.apply(commands.Fire("Bob"))
    client.apply(commands.Fire("Ada"))
    text = text_of(read(client, events_of(client, "firing")[0]))
    for name in ("Ada", "Charlie", "Dara", "Emil", "Faye"):
        assert text.count(f"{name}'s happiness") == 1


@pytest.mark.parametrize("mode", ["standard", "competitive"])
def test_every_link_opens_every_table_fits_and_reading_changes_nothing(open_client, mode):
    client = open_client(7, **{"council.mode": mode})
    client.apply(commands.Fire(client.sim.world.council.councillors[0].id))
    client.apply(commands.Lockdown())
    digest = client.sim.digest()
    pages = every_page(client, reveals=True)
    for page in pages.values():
        assert json.loads(page.raw) if page.raw else page.gone or page.title == "Lockdown"
        assert page.widest_table <= 74, page.title  # what a page has of 80 columns
    kinds = {link.id.partition(":")[0] for link in pages}
    assert {"vote", "admin_log", "crew", "colonist", "happiness", "grave", "order"} <= kinds
    assert ({"briefing", "estimate", "mark"} <= kinds) == (client.sim.model == 2)
    assert client.sim.digest() == digest
