import pytest

from sim.storage.opening import resolve
from sim.storage.start import StartOptions


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def scenario(tmp_path):
    """What the command line would open."""
    return lambda source=None, **flags: (
        resolve(StartOptions(source and str(source), saves=tmp_path, **flags)).scenario
    )


@pytest.fixture
def config(write, scenario):
    return lambda content, name="c.yaml": scenario(configs=[write(name, content)])
