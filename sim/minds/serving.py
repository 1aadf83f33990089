"""Inside the user's process: it loads one function, and answers one run's questions with it.

Every run pays for what this imports, so it imports nothing of the engine.
"""

import contextlib
import faulthandler
import os
import pickle
from collections.abc import Iterator
from typing import BinaryIO

from sim.core.errors import DosadiError
from sim.governance.outside import Answer
from sim.minds.code import Code
from sim.minds.function import UserFunction
from sim.minds.loading import FilesUsed, load
from sim.minds.seeding import Seeding


def serve(channel: int) -> None:
    """It is sent the code and a seed, and then questions. Each gets one reply."""
    os.set_inheritable(channel, False)
    faulthandler.enable()  # A crash in C code then prints the user's line.
    own_id = os.getpid()
    with (
        contextlib.suppress(EOFError, ConnectionError),
        os.fdopen(channel, "rb") as requests,
        os.fdopen(channel, "wb", closefd=False) as replies,
    ):
        code, seed = pickle.load(requests)
        with contextlib.suppress(OSError):  # Another machine may have no such folder.
            os.chdir(code.working_folder)
        seeding, files = Seeding(seed), FilesUsed(code)
        for outcome in _outcomes(requests, code, seeding):
            if os.getpid() != own_id:  # The code has forked, and its copy has come back too.
                os._exit(0)
            pickle.dump((outcome, files.take()), replies)
            replies.flush()


def _outcomes(
    requests: BinaryIO, code: Code, seeding: Seeding
) -> Iterator[Answer | DosadiError | None]:
    try:
        function = UserFunction(load(code), has_terminal=False)
    except DosadiError as error:
        yield error
        return
    seeding.note_imported()
    yield None
    while True:
        question, tick = pickle.load(requests)
        seeding.begin_question(tick, question.asked_of)
        try:
            yield function.call(question)
        except DosadiError as error:
            yield error
