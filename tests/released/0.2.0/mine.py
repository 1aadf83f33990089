def steward(briefing):
    return {name: work.founding * (2 - work.gauge) for name, work in briefing.work.items()}
