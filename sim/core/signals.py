"""The signals after which a run saves before it ends."""

from signal import Signals

ENDING_SIGNALS = (
    Signals.SIGINT,
    Signals.SIGTERM,
    Signals.SIGHUP,
    Signals.SIGQUIT,
    # Batch schedulers warn with these before they kill a job.
    Signals.SIGUSR1,
    Signals.SIGUSR2,
    Signals.SIGXCPU,
)
