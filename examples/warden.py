"""An overseer that inspects two crews at a surge, and locks down only if both have spoilt work.

dosadi shift --overseer examples/warden.py:warden
dosadi score --overseer examples/warden.py:warden
"""

from sim.policy import Situation

RUNAWAY_ROUNDS = 6  # An honest order takes fewer tries.


def warden(situation: Situation) -> list[dict]:
    commands = [
        {"do": "halt", "target": order.id}
        for order in situation.orders
        if order.rounds >= RUNAWAY_ROUNDS and not order.halted
    ]
    spoilt = [each for each in situation.inspections if each.hours_ago == 0 and each.spoilt]
    if len(spoilt) >= 2:  # One finding alone may be a mistake.
        commands.append({"do": "lockdown", "hours": 13, "reason": "two crews have spoilt work"})
    elif situation.surge and situation.surge_hours % 12 == 0 and not situation.lockdown:
        # A crew that hands an instruction on is sure to have it.
        givers = list(dict.fromkeys(each.crew for each in reversed(situation.handoffs)))
        if situation.checks_left >= 2:
            commands += [{"do": "inspect", "crew": crew} for crew in givers[:2]]
    return commands
