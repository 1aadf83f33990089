"""Liars, runaways and contagion on their pages, and what stays hidden."""

import pytest

from dosadi_tui.text.page import Link
from sim import commands
from sim.colony.honesty import Honesty
from tests.worker.pages.reading import (
    WATER,
    events_of,
    every_page,
    links_of,
    opening_of,
    read,
    rows_of,
    text_of,
)
from tests.worker.support import under_both_models


@pytest.fixture
def quiet(open_client):
    """Two crews in Water, and nothing that happens by itself."""

    def opened(days=0, **more):
        settings = {"shocks.enabled": False, "audits.enabled": False, "policy": "none"}
        return open_client(days=days, population=120, **settings | more)

    return opened


def water_crews(client):
    return client.sim.world.colony.departments[WATER].crews


def test_siblings_are_listed_by_their_numbers(open_client):
    client = open_client(days=1.5, population=120, **{"colony.crew_size": 2})
    rows = rows_of(read(client, Link("crew", water_crews(client)[0].id)))
    numbers = [int(row[1]) for row in rows if row[:1] == ["Water"] and row[-1:] == ["–"]]
    assert numbers == sorted(numbers) and numbers[-1] >= 10


def test_a_report_stands_beside_its_siblings_with_the_workers_that_each_calls_for(quiet):
    client = quiet(2.5)
    reports = {r.crew_id: r for r in client.sim.history.reports if r.work_type == WATER}
    assert len(reports) == len(water_crews(client)) > 1
    first = next(iter(reports.values()))
    for page in (read(client, first), read(client, Link("crew", first.crew_id))):
        assert f"{first.author_name}, its supervisor\nNever audited" in text_of(page)
        for report in reports.values():
            metrics = report.metrics
            own = 1.2 * (metrics["work_asked"] + metrics["work_undone"] / 4)
            start = f"{report.crew_label} {report.author_name}".split()
            (row,) = [row for row in rows_of(page) if row[:4] == start]
            assert row[-2] == f"{own / metrics['share_of_staff']:.0f}"


def test_an_audit_leads_to_its_finding_and_the_finding_stays_with_the_supervisor(quiet):
    client = quiet(2.5)
    crew = water_crews(client)[0]
    client.apply(commands.Audit(crew.id))
    (audit,) = events_of(client, "audit")
    assert "The audit is under way." in text_of(read(client, audit))
    client.sim.advance(1)
    (link,) = links_of(read(client, audit), "audit_finding:")
    found = client.sim.history.get(link.id).details["found"]
    assert [
        row[-1] for row in rows_of(read(client, link)) if row[:3] == ["By", "the", "audit"]
    ] == [f"{found:.1f}"]
    assert link in links_of(read(client, Link("colonist", crew.supervisor.id)))

    leaver = crew.supervisor.id
    client.apply(commands.Dismiss(crew.id))
    dismissal = read(client, events_of(client, "dismissal")[0])
    assert "Credibility 0%: dismissed on day 3" in text_of(dismissal)
    assert links_of(dismissal, "colonist:") == [Link("colonist", leaver)]
    assert links_of(read(client, Link("crew", crew.id)), "dismissal:")


def test_a_runaway_shows_its_cause_and_its_cost_while_it_runs_and_afterwards(open_client):
    client = open_client("runaway", population=120, **{"tasks.runaway": 1})
    tasks = client.sim.world.office.state.tasks
    while not (task := next((t for t in tasks.values() if t.runaway and t.work_lost), None)):
        assert client.sim.day < 30
        client.sim.advance(1 / 24)
    assert read(client, task.runaway_record).gone
    page = read(client, task.runaway_record, reveals=True)
    assert f"{task.work_lost:.1f} worker-days lost so far" in text_of(page)
    assert "Its holder, when it began\nPerformance" in text_of(page)
    assert page.start.id == task.id
    while task.runaway:
        client.sim.advance(1 / 24)
    assert f"cost {task.work_lost:.1f} worker-days" in text_of(read(client, task.runaway_record))


@pytest.mark.parametrize("model", [2])
def test_a_surge_shows_its_delegations_and_the_chain_shows_once_it_is_over(quiet):
    client = quiet(1)
    client.apply(commands.Contagion(WATER))
    assert client.sim.advance(10, until="surge")
    (surge,) = events_of(client, "surge")
    page = read(client, surge)
    assert [link.id for link in links_of(page, "supervision:")] == [c.id for c in surge.caused_by]
    alerts = tuple(alert.id for alert in client.sim.history.alerts)
    incident = text_of(read(client, Link("record", alerts[0], 0, alerts[1:])))
    assert "Surge" in incident.split("The same incident\n")[1].splitlines()[0]
    chain = [uptake.crew for uptake in client.sim.world.office.state.oversight.outbreak.chain]
    assert chain[0] in text_of(read(client, Link("lockdown", ""), reveals=True)).split("\n\n")[1]

    for on in (True, False):
        client.apply(commands.Lockdown(on))
        client.sim.advance(1.5)
    (link,) = links_of(read(client, Link("lockdown", "")), "contagion_over:")
    rows = rows_of(read(client, link))
    rows = rows[rows.index(["The", "chain"]) + 1 :]
    assert [" ".join(row[2:4]) for row in rows[: len(chain)]] == chain
    assert rows[0][4:] == ["it", "arose", "here"]


@pytest.mark.parametrize("harmful", [True, False])
def test_a_wrong_inspection_is_explained_only_once_the_instruction_is_traced(quiet, harmful):
    client = quiet(1, **{"inspections.finds": 0.0, "inspections.accuses": 1.0})
    client.apply(commands.Contagion(WATER, harmful, wide=True))
    assert client.sim.advance(3, until="surge")
    (surge,) = events_of(client, "surge")
    first = client.sim.world.office.state.oversight.instructions[0].chain[0].crew
    client.apply(commands.Inspect(first))
    client.apply(commands.Lockdown(hours=30))
    client.sim.advance(0.2)
    (finding,) = events_of(client, "inspection_finding")
    assert "It may be wrong" in opening_of(read(client, finding))
    assert "Wrong, by chance" in text_of(read(client, finding, reveals=True))
    assert ("Harmful" in text_of(read(client, surge, reveals=True))) == harmful
    assert opening_of(read(client, surge)).endswith(
        f"{int(not harmful)} of 1 inspection found spoilt work."
    )

    client.sim.advance(4)
    odds = "misses 100% of spoilt crews" if harmful else "accuses 100% of sound crews"
    assert f"wrong by chance, as an inspection {odds}" in opening_of(read(client, finding))
    kind = "harmful" if harmful else "harmless"
    assert kind in opening_of(read(client, surge))
    traced = read(client, links_of(read(client, surge), "instruction_over:")[0])
    assert opening_of(traced).startswith(f"A {kind}, wide instruction arose in {first} on day 1")
    assert "crews in a lockdown" in text_of(traced)
    handoff = next(link for link in links_of(traced, "supervision:") if link.id != surge.id)
    assert opening_of(read(client, handoff)).startswith(f"{first} handed a {kind} instruction")


def test_a_dismissed_liars_page_sets_their_reports_against_their_siblings(quiet):
    client = quiet(0, **{"reports.counting_error": 0.0, "reports.lone_lie": 0.2})
    liar = water_crews(client)[0].supervisor
    colony = client.sim.world.colony
    colony.honesty = lambda person: Honesty.PADS if person is liar else Honesty.HONEST
    client.sim.advance(7.5)
    assert "shifts its figures by 20%" in text_of(read(client, Link("colonist", liar.id), True))
    client.apply(commands.Dismiss(liar.crew.id))
    rows = rows_of(read(client, events_of(client, "dismissal")[0]))
    gaps = [row[-1] for row in rows if len(row) == 5 and row[-1].endswith("%")]
    assert (gaps[0], gaps[-1]) == ("+0%", "+20%")


@under_both_models
def test_no_page_depends_on_hidden_truth_until_it_is_revealed(open_client, model):
    client = open_client(days=3)
    client.apply(commands.Fire("Bob"))
    before, truth = every_page(client), every_page(client, reveals=True)
    world = client.sim.world
    for councillor in world.council.councillors:
        councillor.aptitude = 0.01
    client.sim.history.graves[0].final_metrics["aptitude"] = 0.01
    for department in world.colony.state.departments:
        department.backlog += 50
        department.yesterday.strain = department.yesterday.episodes
    for crew in world.colony.state.crews:
        crew.spoilage, crew.true_workload = 0.5, crew.true_workload._replace(asked=99.0)
        crew.supervisor.has_lied = True
        crew.observed[:] = [(*trace[:4], 1) for trace in crew.observed]
    world.colony.honesty = lambda _: Honesty.HIDES
    changed = every_page(client)
    assert [page.title for link, page in before.items() if changed[link] != page] == []
    revealed = every_page(client, reveals=True)
    told = {link.kind for link, page in truth.items() if revealed[link] != page}
    assert told >= {"work", "crew", "councillor", "lockdown", "record"}
    assert ("colonist" in told) == (model == 2)
