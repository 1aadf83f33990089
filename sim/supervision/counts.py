"""How many events of each type a folder's log holds, without reading all of it each time.

A note remembers, for each file of the log, an offset and the counts up to it. It is only a cache:
any process may rewrite it, and one that is lost or does not match its file costs one reread.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import attrs

from sim.supervision import disk, layout
from sim.supervision.lines import LineReader, parse

_REMEMBER_AFTER_BYTES = 32 * 1024
_INTEGER = attrs.validators.instance_of(int)


@attrs.frozen
class _Mark:
    offset: int = attrs.field(default=0, validator=[_INTEGER, attrs.validators.ge(0)])
    seal: int = 0
    counts: dict[str, int] = attrs.field(
        factory=dict,
        validator=attrs.validators.deep_mapping(
            attrs.validators.instance_of(str), _INTEGER, attrs.validators.instance_of(dict)
        ),
    )


def count_events(folder: Path) -> Counter[str]:
    """The events in the log and its rotated parts, by type."""
    remembered = disk.read_note(folder / layout.COUNTS) or {}
    marks: dict[str, _Mark] = {}
    fresh_bytes = 0
    for path in _parts(folder / layout.LOG):
        with contextlib.suppress(OSError), disk.open_regular(path) as file:
            reader = LineReader(file)
            # By inode, as a file keeps that when it is rotated, even while we are counting.
            key = str(reader.inode)
            if key not in marks:
                mark = _recall(remembered.get(key), reader)
                marks[key] = _advance(mark, reader)
                fresh_bytes += marks[key].offset - mark.offset
    if fresh_bytes >= _REMEMBER_AFTER_BYTES:
        with contextlib.suppress(OSError):
            note = {key: attrs.asdict(mark) for key, mark in marks.items()}
            disk.write_note(folder / layout.COUNTS, note)
    counts: Counter[str] = Counter()
    for mark in marks.values():
        counts.update(mark.counts)
    return counts


def _parts(log: Path) -> Iterator[Path]:
    # The live file first, and the listing after it: a rotation in between then hides nothing.
    yield log
    with contextlib.suppress(OSError):
        yield from (path for _, path in layout.archives(log))


def _recall(note: object, reader: LineReader) -> _Mark:
    with contextlib.suppress(TypeError, ValueError):
        if isinstance(note, dict):
            mark = _Mark(**note)
            if mark.offset <= reader.size and mark.seal == reader.seal(mark.offset):
                return mark
    return _Mark()


def _advance(mark: _Mark, reader: LineReader) -> _Mark:
    counts = Counter(mark.counts)
    reader.seek(mark.offset)
    end = reader.size  # busy writers must not keep us here for ever
    while (lines := reader.read()) is not None:
        for line in lines:
            if (event := parse(line)) is not None:
                kind = event.get("event_type")
                counts[kind if isinstance(kind, str) else "unknown"] += 1
        if reader.position > end:
            break
    return _Mark(reader.offset, reader.seal(reader.offset), dict(counts))
