"""Events: what happens in a run, as a frozen class for each kind.

To add one, declare it in the module of its subject and pass its class to `Recorder.note`. Saves,
exports and its page of details need nothing more. A released kind keeps its name and its fields.
"""

from sim.events.colony import *  # noqa: F403
from sim.events.council import *  # noqa: F403
from sim.events.event import *  # noqa: F403
from sim.events.supervision import *  # noqa: F403
