"""All that a screen can be sent: it holds no hidden truth, and no id, key or condition."""

import re
from itertools import zip_longest

import attrs
import pytest
import tomli_w

from dosadi_tui.protocol.breakpoints import AddBreakpoint, GetVocabulary
from dosadi_tui.protocol.clock import Rewind, Step
from dosadi_tui.protocol.commands import Give, ListCrews
from dosadi_tui.protocol.compare import GetBranching
from dosadi_tui.protocol.council import GetCouncil
from dosadi_tui.protocol.graveyard import GetGraves
from dosadi_tui.protocol.map import CrewAddress, GetMap
from dosadi_tui.protocol.saves import Load, Restart
from dosadi_tui.protocol.series import GetSeries
from dosadi_tui.protocol.tuning import Change, GetTuning, Retune
from dosadi_tui.protocol.watching import Reveal, UnfoldReports
from dosadi_tui.text.spans import Span, plain, wrap
from sim import Simulation, commands
from sim.colony.honesty import Honesty
from sim.core.clock import TICKS_PER_DAY as DAY
from sim.core.errors import InputError
from sim.governance.oversight import runaways
from tests.worker.pages.reading import WATER, every_page, text_of
from tests.worker.support import ask, frame_of, settle, told

SHOCK = {"day": 1, "do": "shock", "work_type": WATER, "load": 2.0, "days": 3}
INSTRUCTION = {"day": 1, "do": "contagion", "work_type": WATER, "wide": True}


def everything(client, reveals=False):
    return dict(one_by_one(client, reveals))


def one_by_one(client, reveals):
    """What each pane, page, chart and dialog is made from, after its name."""
    ask(client, Reveal(reveals))
    requests = (
        *(GetSeries(), GetCouncil(), GetGraves(), GetTuning(), GetVocabulary(), GetBranching()),
        *(GetMap(120, CrewAddress(0, 1)), ListCrews(None), UnfoldReports(WATER, 1)),
    )
    yield "frame", attrs.evolve(frame_of(client), folder="", run_name="", autosave=None)
    yield from ((type(request).__name__, ask(client, request)) for request in requests)
    yield from every_page(client, reveals).items()


@pytest.fixture
def world(open_client, tmp_path):
    """Opens a calm colony with that timeline."""

    def opened(*timeline, days=0, **settings):
        path = tmp_path / "world.toml"
        path.write_text(tomli_w.dumps({"timeline": timeline, "shocks": {"enabled": False}}))
        return open_client(str(path), days, population=48, **settings)

    return opened


def harmful_or_not(world, _):
    """After a surge, a quarantine and the start of an inspection, before rework comes due."""
    pair = [world(INSTRUCTION | {"harmful": harmful}, days=2.3) for harmful in (True, False)]
    for client in pair:
        assert client.sim.world.store.counts["surge"]
        client.apply(commands.Quarantine(WATER, hours=9))
        client.sim.advance(0.17)
        client.apply(commands.Inspect("Water 1"))
    return pair


def a_shock_that_has_just_begun_or_none(world, _):
    return world(SHOCK, days=1.01), world(days=1.01)


def a_shock_that_ends_sooner_or_later(world, _):
    return world(SHOCK, days=3.5), world(SHOCK | {"days": 9}, days=3.5)


def a_shock_to_come_or_none(world, _):
    return world(SHOCK | {"day": 1.3, "within_days": 2}, days=2.2), world(days=2.2)


def a_liar_who_lies_low_or_none(world, _):
    lying, honest = world(), world()
    lying.sim.world.colony.honesty = lambda _: Honesty.PADS
    for client in (lying, honest):
        client.sim.advance(1.5)
    return lying, honest


def other_aptitudes(world, _):
    pair = world(days=2), world(days=2)
    for councillor in pair[0].sim.world.council.councillors:
        councillor.aptitude /= 2
    for client in pair:
        client.apply(commands.Fire("Bob"))
    return pair


def an_order_that_runs_away_or_not(world, monkeypatch):
    def first_order(confusion):
        monkeypatch.setattr(runaways, "confusion_of", lambda *_: confusion)
        client = world(SHOCK, **{"tasks.runaway": 1.0})
        while not client.sim.view.tasks:
            client.sim.advance(1 / 24)
        for task in client.sim.world.office.state.tasks.values():
            task.tied_up, task.work_lost = 4 * confusion, 2.5 * confusion
        return client

    return first_order(1), first_order(0)


def a_branch_from_a_future_with_a_shock_or_none(world, _):
    pair = world(SHOCK | {"day": 2}, days=2.01), world(days=2.01)
    for client in pair:
        ask(client, Rewind(DAY))
        settle(client).apply(commands.Praise("Ada"))
        client.run.writer.collect(block=True)
        assert "A branch begins" in told(client)  # It names the run's own folder.
    return pair


@pytest.mark.parametrize(
    "twins",
    [
        *(harmful_or_not, a_shock_that_has_just_begun_or_none, a_shock_that_ends_sooner_or_later),
        *(a_shock_to_come_or_none, a_liar_who_lies_low_or_none, other_aptitudes),
        *(an_order_that_runs_away_or_not, a_branch_from_a_future_with_a_shock_or_none),
    ],
)
def test_worlds_that_differ_only_in_hidden_truth_look_alike_until_it_is_revealed(
    twins, world, monkeypatch
):
    a, b = twins(world, monkeypatch)
    assert a.sim.situation() == b.sim.situation()
    ours, theirs = everything(a), everything(b)
    assert [name for name in ours | theirs if repr(ours.get(name)) != repr(theirs.get(name))] == []
    assert not (a.sim.truth_revealed or b.sim.truth_revealed)
    revealed = zip_longest(one_by_one(a, reveals=True), one_by_one(b, reveals=True))
    assert any(repr(ours) != repr(theirs) for ours, theirs in revealed)


def test_a_person_knows_of_the_shock_that_they_gave_and_of_no_other(world):
    client = world(SHOCK, days=1)
    ask(client, Give(commands.Shock("Food", 3, 2)))
    ask(client, Give(commands.Set("policy", "oracle")))  # Its moves have shocks for causes.
    client.sim.advance(4)
    pages = everything(client).values()
    texts = " ".join(text_of(page) for page in pages if hasattr(page, "entries"))
    assert "Food has 3.0× the work" in texts and "blight in Food is over" in texts
    assert "aged out" not in texts and "pump fault" not in texts.lower() and "Water 2×" not in texts


def test_that_the_truth_was_revealed_lasts_as_long_as_the_seed(world, tmp_path):
    client = world(days=1)
    digest = client.sim.digest()
    client.sim.save(tmp_path / "unseen.toml")
    ask(client, Reveal(True))
    assert client.sim.digest() == digest
    ask(client, Rewind(DAY // 2))
    settle(client).sim.save(tmp_path / "seen.toml")
    assert frame_of(client).reveals
    assert Simulation.load(tmp_path / "seen.toml").truth_revealed
    for request in (Restart(), Load(str(tmp_path / "unseen.toml"))):
        ask(client, request)
        assert client.sim.truth_revealed
    (tmp_path / "other.toml").write_text("seed = 8\ncolony.population = 24")
    ask(client, Load(str(tmp_path / "other.toml")))
    assert not frame_of(client).reveals and not client.sim.truth_revealed


def test_a_condition_reads_hidden_truth_only_once_that_is_revealed(world):
    client = world(SHOCK)
    alert = Change("monitoring.alerts", '[{name = "x", condition = "max_strain > 0.5"}]')
    for request in (
        AddBreakpoint("shock", False),
        AddBreakpoint("strain_Water > 0.2", False),
        Retune(alert),
    ):
        with pytest.raises(InputError, match="hidden truth"):
            ask(client, request)
    ask(client, AddBreakpoint("high_alert", False))
    ask(client, Step(DAY + 100))
    assert settle(client).sim.tick == DAY + 100
    ask(client, Reveal(True))
    assert len(ask(client, AddBreakpoint("shock", False))) == 2


def test_a_scenarios_alert_on_true_strain_is_hidden_and_a_persons_own_is_not(world):
    rule = {"name": "overstrain", "condition": "max_strain >= 0", "action": "investigate"}
    client = world(**{"monitoring.alerts": [rule]})
    ask(client, AddBreakpoint("high_alert", False))
    ask(client, Step(DAY))
    assert settle(client).sim.tick == DAY
    assert client.sim.world.council.state.raised_alerts == ["overstrain"]
    shown = everything(client)
    texts = " ".join(text_of(page) for page in shown.values() if hasattr(page, "entries"))
    assert "is reviewed" in texts and "aged out" not in texts
    assert "overstrain" not in (texts + repr(shown["frame"])).lower()
    assert not shown["GetCouncil"].status.alert_rules[0].raised

    same = '{name = "overstrain", condition = "max_strain >= 0"}'
    with pytest.raises(InputError, match="hidden truth"):
        ask(client, Retune(Change("monitoring.alerts", f"[{same}]")))
    ask(client, Reveal(True))
    assert ask(client, GetCouncil()).status.alert_rules[0].raised
    ask(client, Retune(Change("monitoring.alerts", f"[{same.replace('over', 'my ')}]")))
    client.sim.advance(1)
    assert "My strain" in repr(everything(client)["frame"].alerts)


def test_a_breakpoint_of_the_command_line_that_tells_of_a_shock_counts_as_revealing(world):
    client = world(SHOCK, breakpoints=["shock"])
    ask(client, Step(2 * DAY))
    assert "by a breakpoint: shock" in told(settle(client))
    assert client.sim.truth_revealed


RAW = re.compile(
    r"\w_\w|[a-z]:\w|[a-z]\.[a-z]|[<>]|(?<!^)\b(True|False|None)\b|^(True|False|None)$"
    r"|\b(nan|coding|design|testing|architecture)\b"
)
SHOWN_FIELDS = {
    *("text", "label", "title", "question", "winner", "choice", "swung_from", "condition"),
    *(
        "action",
        "reason",
        "knows",
        "beat",
        "about",
        "verdict",
        "when",
        "by",
        "quarantined",
        "commands",
    ),
}


def texts_in(value, shown=False):
    """The strings that a screen prints, of all those in a reply."""
    if isinstance(value, Span):
        yield value.text
    elif isinstance(value, str):
        yield from [value] if shown else []
    elif attrs.has(type(value)) or hasattr(value, "_asdict"):
        fields = value._asdict() if isinstance(value, tuple) else attrs.asdict(value, recurse=False)
        for name, each in fields.items():
            yield from texts_in(each, name in SHOWN_FIELDS)
    elif isinstance(value, tuple | list):
        for each in value:
            yield from texts_in(each, shown)


@pytest.mark.parametrize(
    ("source", "model", "settings"),
    [
        ("shift", 3, {"patterns.selection.method": "council_vote"}),
        ("contagion", 2, {"council.mode": "competitive", "tasks.runaway": 1.0}),
        (None, 1, {"patterns.selection.method": "council_vote"}),
    ],
)
def test_every_page_opens_with_a_sentence_and_nothing_shows_an_id_a_key_or_a_condition(
    open_client, source, model, settings
):
    client = open_client(source, 3, population=48, model=model, **settings)
    ada, bob, *_ = client.sim.view.councillors
    script = [
        *(commands.Shock(WATER, 2.5, 5), commands.Pin("env_control", 9), commands.Halt(bob)),
        *(commands.Resume(bob), commands.Set("happiness.decay.rate", 0.2), commands.Fire(ada)),
        *([] if model == 2 else [commands.Hire("design")]),
        *([commands.Audit("crew:water_handling:1")] if model > 1 else []),
        *([commands.Quarantine("food_processing", hours=9)] if model > 1 else []),
    ]
    for command in script:
        ask(client, Give(command))
    client.sim.advance(4)
    ask(client, Give(commands.Lockdown(reason="a drill")))
    client.sim.advance(0.3)
    ask(client, Rewind(client.sim.tick - 10))
    settle(client).apply(commands.Set("tasks.pass_mark", 0.5))
    for reveals in (False, True):
        shown = everything(client, reveals)
        del shown["GetTuning"], shown["GetVocabulary"]
        assert {text for text in texts_in(list(shown.values())) if RAW.search(text)} == set()
    pages = [page for page in shown.values() if hasattr(page, "entries")]
    assert len({page.title for page in pages}) > 30
    for first in (page.entries[0].text for page in pages):
        assert re.fullmatch(r"\S+ \S.*[.!]", plain(first)) and len(wrap(first, 74, 0)) <= 4
