from pathlib import Path

import pytest

from dosadi_tui.ui.keymap import Action, clash, rebind
from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.operator_actions import OPERATOR
from sim.core.errors import InputError
from tests.ui.driving import asynchronous, messages, press, screen_text, until
from tests.monitor.samples import monitor


def keys_of(actions, name):
    return next(action.keys for action in actions if action.name == name)


def test_the_table_has_no_clash_and_no_name_twice():
    assert clash(ACTIONS) == ""
    assert len({action.name for action in ACTIONS}) == len(ACTIONS)


def test_the_manual_names_every_action_for_rebinding():
    manual = (Path(__file__).parents[2] / "docs" / "monitor.md").read_text(encoding="utf-8")
    assert [a.name for a in ACTIONS if a not in OPERATOR and f"`{a.name}`" not in manual] == []


def test_two_actions_may_share_a_key_only_in_different_scopes():
    def pair(one, other):
        return [Action(n, ("p",), n, n, "", scope=s) for n, s in (("a", one), ("b", other))]

    assert clash(pair("staffing", "councillors")) == ""
    assert "both a and b" in clash(pair("staffing", ""))


def test_keys_are_read_as_people_write_them(config):
    (config / "keys.toml").write_bytes(b'\xef\xbb\xbflockdown = ["F9", "Ctrl+L"]\r\nzoom = []\r\n')
    rebound = rebind(ACTIONS)
    assert keys_of(rebound, "lockdown") == ("f9", "ctrl+l")
    assert keys_of(rebound, "zoom") == ()


def test_another_app_takes_the_shared_keys_and_its_own_table(config):
    (config / "keys.toml").write_text('save = "f2"\nquit = "Q"\n[watch]\nhalt = "H"')
    own = [Action(name, (name[0],), name, name, "") for name in ("quit", "halt")]
    assert [action.keys for action in rebind(own, "watch")] == [("Q",), ("H",)]
    assert keys_of(rebind(ACTIONS), "save") == ("f2",)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('lockdown = "q"', "'q' is bound to both lockdown and quit"),
        ('lokdown = "L"', "Did you mean 'lockdown'"),
        ('lockdown = "crtl+l"', "Did you mean 'ctrl\\+l'"),
        ("lockdown = 5", "in quotes"),
        ('lockdown = "ctrl+c"', "always quits"),
        ("lockdown", "not valid TOML"),
    ],
)
def test_a_bad_keys_file_is_refused_by_name(config, text, told):
    (config / "keys.toml").write_text(text)
    with pytest.raises(InputError, match=f"keys.toml.*{told}"):
        rebind(ACTIONS)


@asynchronous
async def test_a_rebound_key_works_and_is_the_one_the_screen_names(config):
    (config / "keys.toml").write_text('lockdown = "f9"')
    app = monitor()
    async with app.run_test() as pilot:
        assert "f9 Lockdown" in screen_text(app)
        assert "f9 halts" in screen_text(app)
        await press(pilot, "l", "f9")
        await until(pilot, "LOCKDOWN ACTIVE")
        assert app.worker.asked("set_lockdown") == [(True,)]


@asynchronous
async def test_a_clash_gives_one_message_and_the_default_keys(config):
    (config / "keys.toml").write_text('lockdown = "q"')
    app = monitor()
    async with app.run_test() as pilot:
        await until(pilot, lambda: messages(app))
        (message,) = messages(app)
        assert "lockdown and quit" in message
        assert "l Lockdown" in screen_text(app)
