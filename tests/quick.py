"""`pytest --quick`: the tests of parts, without those of a whole run, a screen or a process.

Tests sort themselves. One is skipped at the moment that it calls anything in `_COSTLY`, and
property tests are left out. A test that is slow for another reason takes the marker `slow`.
"""

import pytest

_COSTLY = (
    "subprocess.Popen.__init__",
    "multiprocessing.process.BaseProcess.start",
    "os.fork",
    "os.openpty",
    "sim.simulation.Simulation.open",
    "sim.world.World.__init__",
    "textual.app.App.__init__",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help=__doc__.partition("\n")[0])


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by --quick, though it calls nothing costly")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=list(filter(_is_slow, items)))
        items[:] = [item for item in items if not _is_slow(item)]


def _is_slow(item):
    return item.get_closest_marker("slow") or hasattr(item.obj, "hypothesis")


@pytest.fixture(scope="session", autouse=True)
def _skip_what_is_not_quick(pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        for name in _COSTLY if pytestconfig.getoption("--quick") else ():
            patch.setattr(name, lambda *_, **__: pytest.skip("not a quick test"))
        yield
