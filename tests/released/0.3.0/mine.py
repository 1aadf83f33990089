def steward(briefing):
    return {name: work.founding * (2 - work.gauge) for name, work in briefing.work.items()}


def warden(situation):
    if any(found.spoilt and found.hours_ago == 0 for found in situation.inspections):
        return [{"do": "lockdown", "hours": 13}]
    if situation.surge_hours == 0 and situation.handoffs:
        return [{"do": "inspect", "crew": situation.handoffs[-1].crew}]
    return []
