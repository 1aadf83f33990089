import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from sim.core.errors import DosadiError
from sim.supervision.state import Lockdown
from sim.supervision.switchboard import Request, Switchboard, is_live, is_run, published, send
from tests.supervision.support import PATIENCE, python, until

LOCK = Request("lockdown", on=True, reason="drill", by="ada")
SENDER = """if True:
    import pathlib, sys
    from sim.supervision.switchboard import Request, send
    send(pathlib.Path(sys.argv[1]), Request("lockdown", on=True), timeout=600)
"""
RUN = """if True:
    import pathlib, signal, sys
    from sim.supervision.switchboard import Switchboard
    Switchboard(pathlib.Path(sys.argv[1])).open()
    print("open", flush=True)
    signal.pause()
"""


@pytest.fixture
def board(tmp_path):
    board = Switchboard(tmp_path)
    board.open()
    yield board
    board.close()


def files(folder, pattern="*"):
    return list((folder / ".supervisor/requests").glob(pattern))


def test_the_sender_waits_for_the_confirmation(board):
    with ThreadPoolExecutor() as pool:
        sent = pool.submit(send, board.folder, LOCK, PATIENCE)
        (request,) = until(board.poll)
        assert (request, board.poll(), sent.done()) == (LOCK, [], False)
        board.publish(True, "day 3 14:10", "ada", "drill", {"t": "why"})
        board.confirm(request)
        sent.result()
    assert published(board.folder) == (Lockdown(True, "day 3 14:10", "ada", "drill"), {"t": "why"})
    assert files(board.folder) == []


def test_a_refusal_reaches_the_sender(board):
    with ThreadPoolExecutor() as pool:
        sent = pool.submit(send, board.folder, Request("halt", target="t"), PATIENCE)
        board.confirm(until(board.poll)[0], "There is no such task.")
        with pytest.raises(DosadiError, match="no such task"):
            sent.result()


def test_a_request_that_timed_out_never_fires(board):
    with pytest.raises(DosadiError, match=r"did not answer.*Nothing was changed"):
        send(board.folder, LOCK, timeout=0.02)
    assert board.poll() == []


def test_a_request_whose_sender_was_killed_never_fires(board):
    with python(SENDER, board.folder) as sender:
        until(lambda: files(board.folder, "*.request"))
        sender.send_signal(signal.SIGKILL)
    assert (board.poll(), files(board.folder)) == ([], [])


def test_a_killed_run_is_not_live_and_leaves_nothing_for_the_next(tmp_path):
    assert not is_run(tmp_path)
    with ThreadPoolExecutor() as pool, python(RUN, tmp_path) as run:
        try:
            run.stdout.readline()
            assert is_live(tmp_path)
            sent = pool.submit(send, tmp_path, LOCK, PATIENCE)
            until(lambda: files(tmp_path, "*.request"))
        finally:
            run.kill()
        with pytest.raises(DosadiError, match="has ended"):
            sent.result()
    assert (is_run(tmp_path), is_live(tmp_path), files(tmp_path)) == (True, False, [])
    with pytest.raises(DosadiError, match="not live"):
        send(tmp_path, LOCK)


def test_two_runs_cannot_share_a_folder(board):
    with pytest.raises(OSError, match="another run"):
        Switchboard(board.folder).open()


@pytest.mark.parametrize("content", ["", "[]", '{"kind": "fire", "expires": 1e99}'])
def test_a_malformed_request_is_dropped(board, content):
    (board.folder / ".supervisor/requests/1.request").write_text(content)
    assert (board.poll(), files(board.folder)) == ([], [])
