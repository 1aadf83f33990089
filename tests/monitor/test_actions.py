"""The table of actions, held against the manual, the first release, and the screens."""

import re
from pathlib import Path

from dosadi_tui.monitor.actions import ACTIONS
from dosadi_tui.ui.keymap import clash, default_keymap, rebind
from dosadi_tui.watch.app import ACTIONS as WATCH_ACTIONS
from tests.monitor.screen_samples import monitor
from tests.ui.driving import asynchronous, press, until

ROOT = Path(__file__).parents[2]
NAMES = [action.name for action in ACTIONS]
IN_THE_FIRST_RELEASE = """
pause faster slower step_hour step_day back_a_day go_to_moment lockdown save load pane_1 pane_2
pane_3 pane_4 pane_5 true_strain trends council tuning graveyard compare act praise criticise
bonus vacation promote suspend reinstate fire hire pin release shock go_to_day breakpoints preset
write_config restart scenario export only_series day_before day_after fewer_days more_days
catch_up remove_breakpoint breakpoint_lockdown open back filter down up page_down page_up first
last next_pane previous_pane sort reverse zoom follow mark mark_all next_unread raw copy theme
palette suspend_app help quit
"""


def test_the_table_has_no_clash_and_no_name_twice():
    assert clash(default_keymap(ACTIONS)) == ""
    assert len(set(NAMES)) == len(NAMES)


def test_a_keys_file_of_the_first_release_still_binds(config):
    names = set(IN_THE_FIRST_RELEASE.split()) - {"lockdown"}  # It must keep a key.
    (config / "keys.toml").write_text("".join(f"{name} = []\n" for name in names))
    assert {action.name for action, keys in rebind(ACTIONS).items() if not keys} >= names


def test_the_manual_names_every_action_for_rebinding():
    manual = (ROOT / "docs" / "monitor.md").read_text(encoding="utf-8")
    assert [
        action.name for action in (*ACTIONS, *WATCH_ACTIONS) if f"`{action.name}`" not in manual
    ] == []


def test_every_hint_names_an_action():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "dosadi_tui").rglob("*.py"))
    named = set(re.findall(r"""(?:key_for|key|perform)\(["'](\w+)["']\)""", source))
    assert "lockdown" in named
    assert named <= set(NAMES)


@asynchronous
async def test_every_action_has_a_handler_on_some_screen():
    tour = [
        (["ctrl+o"], "Save manager"),
        (["escape", "1"], "Staffing"),
        ("4/a", "found"),
        (["enter"], "found"),
        ("t", "Water gauge"),
        ("C", "They part"),
        ("b", "max_weight"),
        (["tab", "tab"], "Remove"),
    ]
    app, offered = monitor(), set()
    async with app.run_test(size=(120, 36)) as pilot:
        for keys, text in tour:
            await press(pilot, *keys)
            await until(pilot, text)
            offered |= app.on_offer().keys()
    assert [action.name for action in ACTIONS if action not in offered] == []
