"""The start of the user's process, and its parent, which ends it when the run has ended.

The keeper runs none of the user's code, so nothing that code does can keep it from its job.
"""

import contextlib
import gc
import os
import signal
import threading


def main(channel: int, lifeline: int) -> None:
    """The run asks on `channel`. On `lifeline` it sends nothing, and is told the exit code."""
    # A sweep's worker blocks a signal, and some service managers ignore this one.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if child := os.fork():
        os.close(channel)
        _keep(child, lifeline)
        os._exit(0)
    os.setpgid(0, 0)
    os.close(lifeline)
    gc.disable()  # Importing makes no garbage, and the last collection need not look at it either.
    from sim.minds.serving import serve

    gc.freeze()
    gc.enable()
    serve(channel)


def _keep(child: int, lifeline: int) -> None:
    def end_group() -> None:
        with contextlib.suppress(OSError):
            os.killpg(child, signal.SIGKILL)

    def wait_for_run() -> None:
        with contextlib.suppress(OSError):
            os.read(lifeline, 1)
        end_group()

    with contextlib.suppress(OSError):  # Both set it, as neither knows which will be first.
        os.setpgid(child, child)
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)  # If they are meant for the run, it will end us.
    threading.Thread(target=wait_for_run, daemon=True).start()
    _, status = os.waitpid(child, 0)
    end_group()
    with contextlib.suppress(OSError):
        os.write(lifeline, str(os.waitstatus_to_exitcode(status)).encode())
