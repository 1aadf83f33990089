import enum
import uuid

import pytest

from sim.supervision import TaskSupervisor


class Team(str, enum.Enum):  # noqa: UP042 - unlike a StrEnum's, its str() is not its value
    SCOUTS = "scouts"


@pytest.mark.parametrize("key", ["agent_id", "task_id"])
@pytest.mark.parametrize(
    ("given_id", "halted"),
    [
        (uuid.UUID(int=7), "00000000-0000-0000-0000-000000000007"),
        (0, "0"),
        (Team.SCOUTS, "scouts"),
        (Team.SCOUTS, "Team.SCOUTS"),
        (("crew", 2), "('crew', 2)"),
    ],
)
def test_a_halt_holds_for_an_id_in_context_that_is_no_plain_string(tmp_path, key, given_id, halted):
    supervisor = TaskSupervisor(tmp_path)
    supervisor.halt_task(halted, "misbehaving")
    for name in ("loop", "delegation", "reflection", "budget"):
        monitor = getattr(supervisor, f"monitor_{name}")
        assert monitor("t", 1, context={key: given_id})["reason"] == "task_halted"
        assert monitor("t", 1, context={key: uuid.UUID(int=8)})["status"] == "ok"
