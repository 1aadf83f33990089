"""Refusing files past a limit, under a cap of 2 GB, and listing many saves. Exits 1 on a miss.

python benchmarks/save_files.py
"""

import base64
import itertools
import re
import resource
import sys
import tempfile
import tomllib
import zlib
from pathlib import Path
from statistics import median
from time import process_time

import tomli_w

from sim import InputError, Simulation
from sim.core.clock import timestamp
from sim.storage.folders import newest_first
from sim.storage.savefile import checksum

MB = 1_000_000
SCREENFUL = 10


def timed(work, *args):
    times = []
    for _ in range(9):
        began = process_time()
        work(*args)
        times.append(process_time() - began)
    return median(times)


def refuse(path):
    try:
        Simulation.new(path)
    except InputError:
        return
    sys.exit(f"{path} was not refused.")


def with_huge_snapshot(save):
    deflater, document = zlib.compressobj(), tomllib.loads(save)
    packed = b"".join([*(deflater.compress(bytes(MB)) for _ in range(401)), deflater.flush()])
    data = document["snapshot"]["data"] = base64.b64encode(packed).decode()
    document["session"]["checksum"] = checksum(document)
    return tomli_w.dumps(document).replace(f'"{data}"', f"'{data}'")


def files_past_a_limit(save):
    entry = '[[timeline]]\nday = 1\ndo = "lockdown"\n'
    for what, head, filler, size in (
        ("`format = 1` and empty tables", "format = 1\n", "[[a]]\n", 32),
        ('A scenario with the comment `# by = "ada"`', '# by = "ada"\n', entry, 60),
        ("A real save, and then empty tables", save, "[[journal]]\n", 60),
        ("One array", "format = 1\nseed = [", "1,", 60),
        ("One dotted key", "format = 1\n", "a.", 60),
        ("Anything", "", "a", 201),
    ):
        yield f"{what}, {size} MB", head + filler * (size * MB // len(filler))
    yield "A snapshot that unpacks to 401 MB", with_huge_snapshot(save)


def saved_again(save, at):
    """A copy with another time, and a last line to match: all that a listing reads."""
    text = re.sub(r'saved_at = ".*"', f'saved_at = "{timestamp(at)}"', save, count=1)
    return f"{text}# crc32 {zlib.crc32(text.encode()):08x}\n"


def first_screenful(folder):
    return list(itertools.islice(newest_first(folder), SCREENFUL))


def main():
    resource.setrlimit(resource.RLIMIT_AS, (2000 * MB, 2000 * MB))
    run, rows = Simulation.new(seed=1), []
    run.advance(30)
    with tempfile.TemporaryDirectory() as scratch:
        usual, big = Path(scratch, "usual.toml"), Path(scratch, "big.toml")
        run.save(usual)
        loading = timed(Simulation.new, usual)
        for what, text in files_past_a_limit(usual.read_text()):
            big.write_text(text)
            rows.append((f"Refusing, against loading: {what}", timed(refuse, big) / loading, 2))
        listings, save = [], usual.read_text().rpartition("# crc32")[0]
        for count in (10, 1000):
            (folder := Path(scratch, str(count))).mkdir()
            for number in range(count):
                (folder / f"{number}.toml").write_text(saved_again(save, run.date_next_save()))
            listings.append(timed(first_screenful, folder))
        rows.append(("The first ten of 1,000 saves, against 10", listings[1] / listings[0], 3))
    print(f"Loading a save of day 30 takes {1000 * loading:.0f} ms.")
    print(f"Listing 10 takes {1000 * listings[0]:.1f} ms.\n")
    print("| Measure | Result | At most |\n|---|---|---|")
    for what, ratio, most in rows:
        print(f"| {what} | {ratio:.2f}× | {most}× |")
    sys.exit(any(ratio > most for _, ratio, most in rows))


if __name__ == "__main__":
    main()
