"""Helpers for tests that read a folder's log or run a second process."""

import json
import subprocess
import sys
import time

PATIENCE = 60


def logged(folder):
    """Every event in the folder's log, oldest first, refusing anything but strict JSON."""
    paths = [*sorted(folder.glob("task_log.jsonl.*")), *folder.glob("task_log.jsonl")]
    lines = [line for path in paths for line in path.read_text().splitlines()]
    return [json.loads(line, parse_constant=_refuse) for line in lines]


def kinds(folder):
    return [event["event_type"] for event in logged(folder)]


def write_caps(folder, **caps):
    (folder / "config").mkdir(exist_ok=True)
    (folder / "config/system_caps.json").write_text(json.dumps(caps))


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, text=True, stdout=subprocess.PIPE, **options)


def output_of(code, *arguments, **options):
    process = python(code, *arguments, **options)
    output, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0
    return output.strip()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return value


def _refuse(constant):
    raise ValueError(f"{constant} is not JSON")
