import pytest

from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.protocol.commands import Give
from dosadi_tui.ui.actions import Action
from dosadi_tui.ui.keymap import rebind
from sim.commands import Lockdown
from sim.core.errors import InputError
from tests.monitor.samples import monitor
from tests.ui.driving import asynchronous, messages, press, screen_text, until


def keys_of(keymap, name):
    return next(keys for action, keys in keymap.items() if action.name == name)


def test_keys_are_read_as_people_write_them(config):
    (config / "keys.toml").write_bytes(b'\xef\xbb\xbfLockdown = ["F9", "Ctrl+L"]\r\nZOOM = []\r\n')
    rebound = rebind(ACTIONS)
    assert keys_of(rebound, "lockdown") == ("f9", "ctrl+l")
    assert keys_of(rebound, "zoom") == ()


def test_another_app_takes_the_shared_keys_and_its_own_table(config):
    (config / "keys.toml").write_text('save = "f2"\nquit = "Q"\n[watch]\nhalt = "H"')
    own = [Action(name, (name[0],), name, name, "") for name in ("quit", "halt")]
    assert list(rebind(own, "watch").values()) == [("Q",), ("H",)]
    assert keys_of(rebind(ACTIONS), "save") == ("f2",)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('lockdown = "q"\nquit = "q"', "'q' is bound to both lockdown and quit"),
        ("lockdown = []", "no key is left for lockdown"),
        ('save = ["l", "L", "f9"]', "no key is left for lockdown"),
        ('lockdown = "Y"', "answers the question"),
        ('lockdown = "Return"', "answers the question"),
        ('quarantine = "y"', "answers the question"),
        ('zoom = "f2"\nZoom = "f3"', "'zoom' is given twice"),
        ('lokdown = "L"', "Did you mean 'lockdown'"),
        ('lockdown = "crtl+l"', "Did you mean 'ctrl\\+l'"),
        ("lockdown = 5", "in quotes"),
        ('lockdown = "ctrl+c"', "always quits"),
        ("lockdown", "not valid TOML"),
        ('zoom = []\nlockdown =\xa0"f2"', "Line 2 has a no-break space"),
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
        assert app.worker.asked(Give) == [Give(Lockdown(True))]


@asynchronous
async def test_a_clash_gives_one_message_and_the_default_keys(config):
    (config / "keys.toml").write_text('lockdown = "q"\nquit = "q"')
    app = monitor()
    async with app.run_test() as pilot:
        await until(pilot, lambda: messages(app))
        (message,) = messages(app)
        assert "lockdown and quit" in message
        assert "l Lockdown" in screen_text(app)


def test_a_users_key_wins_and_a_letter_that_locks_does_so_in_both_cases(config):
    (config / "keys.toml").write_text('go_to_day = "q"\nlockdown = "k"')
    rebound = rebind(ACTIONS)
    keys = [keys_of(rebound, name) for name in ("go_to_day", "quit", "lockdown", "up", "audit")]
    assert keys == [("q",), ("ctrl+q",), ("k", "K"), ("up",), ()]
