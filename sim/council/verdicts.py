"""Reading a judge's vote from a model's reply: rightly, or not at all.

Nothing here tries to understand prose, in which a set is named as often to be faulted as to be
chosen. A reply counts if it has a verdict in a plain form, and all of its verdicts agree.
"""

import json
import re
from collections.abc import Collection

from sim.core.errors import quote
from sim.council.calls import NoReplyError, without_reasoning
from sim.council.voting import BallotChoice

DEFAULT_CONFIDENCE = 0.8

# The patterns below read what `_plain_text` leaves: lower case, single spaces and no markup.
_SET = r"set[ _#-]{0,2}(\d{1,3})\b"
_PREFERENCES = rf"(?P<sets>{_SET}(?:,? or else {_SET})*)"
_SENTENCE_START = r"(?:^|(?<=[.!] ))"
_THEN_CONFIDENCE = r"[\s.,;:(|–—-]{0,6}(?:with |my )?confidence"
_LABEL = (
    r"(?:my |the )?(?:final |overall )?"
    r"(?:vote|verdict|answer|winner|choice|decision|selection|pick"
    r"|best|selected|chosen|winning|preferred)(?: answer| option| set)?(?: id)?"
)
_IN_A_SENTENCE = (
    rf"{_SENTENCE_START}{_LABEL} (?:is|goes to)"
    rf"|(?:{_SENTENCE_START}|\b(?:so|therefore|overall),? )i (?:vote(?: for)?|choose|pick)"
)

_LABELLED = re.compile(
    rf"(?:{_SENTENCE_START}{_LABEL} ?[:=]|(?P<sentence>{_IN_A_SENTENCE}):?)\s*"
    rf"(?:{_PREFERENCES}|none\b|neither\b|abstain|tie\b)"
    rf"(?P<complete>$|[.!](?!\.)|,? because\b[^.\n]*|{_THEN_CONFIDENCE})?",
    re.MULTILINE,
)
_AS_ASKED = re.compile(rf"{_SENTENCE_START}{_PREFERENCES}(?={_THEN_CONFIDENCE})", re.MULTILINE)
_HEADING = re.compile(rf"^{_PREFERENCES}(?::|\.?$)", re.MULTILINE)
_ALONE = re.compile(rf"{_PREFERENCES}[.!]?")
_NUMBER_ALONE = re.compile(rf"\A(?=\d{{1,3}}(?:\.?\Z|{_THEN_CONFIDENCE}))")

_CONFIDENCE = re.compile(
    r"confidence(?: level| score)?"
    r"(?: ?\((?:(?:from )?[01](?:\.0)? ?(?:-|–|to)|out of) ?(?P<range>[1-9]\d{0,2})(?:\.0)?%?\))?"
    r"(?:[\s:=~]|is\b|of\b|- ){0,6}(?P<value>-?(?:\d{1,9}(?:[.,]\d+)?|\.\d+)(?:e-\d+)?)"
    r" ?(?:(?P<percent>%)|(?:/|out of) ?(?P<scale>[1-9]\d{0,2}))?"
)
_PERCENT_FIRST = re.compile(r"\b(\d{1,3}(?:[.,]\d+)?%) confidence")
_JSON_START = re.compile(r"^(?:```(?:json)?\s?)?[ \r\n]{0,8}(?=\{)", re.MULTILINE)
_JSON_VERDICT_KEY = re.compile(rf"{_LABEL}|set(?: id)?")
_QUOTED_CODE = re.compile(r"```.*?```", re.DOTALL)
_TAGGED = re.compile(r"<(\w+)>([^<]*)</\1>")
_MARKUP = re.compile(r"""\\(?:boxed|text)|[*`"'“”\[\]{}$\\]|\b__?|__?\b|^[ #-]+""", re.MULTILINE)


class UnclearVerdictError(NoReplyError):
    """Why a judge's reply cannot be counted."""


def read_verdict(reply: str, ballot: Collection[str]) -> BallotChoice:
    """The set on `ballot` that `reply` plainly votes for, and the confidence in it."""
    text = _plain_text(without_reasoning(reply))
    verdict, *others = _verdicts(text)
    if any(_sets(other) != _sets(verdict) for other in others):
        raise UnclearVerdictError("The reply has more than one verdict")
    if not (preferred := _sets(verdict)):
        raise UnclearVerdictError("The judge abstained")
    for set_id in preferred:
        if set_id in ballot:
            return set_id, _confidence(text, verdict.end("sets"))
    raise UnclearVerdictError(f"The vote is for {preferred[0]}, which is not on the ballot")


def _verdicts(text: str) -> list[re.Match[str]]:
    """A plain verdict, and after it whatever else might be one, and so must agree with it."""
    labelled = list(_LABELLED.finditer(text))
    as_asked = list(_AS_ASKED.finditer(text))
    complete = [found for found in labelled if found["complete"] is not None]
    if complete and not _may_be_taken_back(complete[-1]):
        return [complete[-1], *labelled, *as_asked]
    if as_asked and _stands_apart(as_asked[0]):
        # With no label to tell them apart, this may be one of several sets that are each rated.
        return [*as_asked, *labelled, *_HEADING.finditer(text)]
    if alone := _ALONE.fullmatch(text):
        return [alone]
    raise UnclearVerdictError("The reply has no plain verdict")


def _may_be_taken_back(labelled: re.Match[str]) -> bool:
    """Prose may go on to think better of it, and a bare `Answer:` may head remarks on one set."""
    named_later = set(_sets_in(labelled.string[labelled.end() :]))
    is_doubtful = labelled["sentence"] or labelled[0].startswith("answer")
    return bool(is_doubtful and named_later - set(_sets(labelled)))


def _stands_apart(found: re.Match[str]) -> bool:
    """Whether it begins the reply, or a line that is not the rest of a sentence or a list."""
    before = found.string[: found.start()]
    return not before or before.endswith((".\n", "!\n"))


def _sets(verdict: re.Match[str]) -> list[str]:
    return _sets_in(verdict["sets"] or "")


def _sets_in(text: str) -> list[str]:
    return [f"set_{int(number)}" for number in re.findall(_SET, text)]


def _confidence(text: str, verdict_end: int) -> float:
    """The first confidence that is stated after the verdict, or else the only one before it."""
    before = list(_CONFIDENCE.finditer(text, 0, verdict_end))
    stated = _CONFIDENCE.search(text, verdict_end) or (before[0] if len(before) == 1 else None)
    if not stated:
        return DEFAULT_CONFIDENCE
    value = float(stated["value"].replace(",", "."))
    implied = 100 if stated["percent"] or value > 10 else 10 if value > 1 else 1
    confidence = value / int(stated["scale"] or stated["range"] or implied)
    if not 0 <= confidence <= 1:
        raise UnclearVerdictError(f"The confidence {quote(stated['value'])} is out of range")
    return confidence


def _plain_text(reply: str) -> str:
    """`reply` in lower case and without markup. JSON and XML fields become labelled lines."""
    text = _with_json_as_lines(reply.lower().strip())
    if not _QUOTED_CODE.fullmatch(text):
        text = _QUOTED_CODE.sub("", text)  # It may quote an answer that asks for the vote.
    text = _TAGGED.sub(r"\n\1: \2\n", text)
    lines = (" ".join(line.split()) for line in _MARKUP.sub("", text).splitlines())
    text = _PERCENT_FIRST.sub(r"confidence \1", "\n".join(filter(None, lines)))
    return _NUMBER_ALONE.sub("set_", text)


def _with_json_as_lines(text: str) -> str:
    """Of a JSON object, only the verdict and the confidence stay: the rest is prose."""
    if not (start := _JSON_START.search(text)):
        return text
    try:
        fields, end = json.JSONDecoder(object_pairs_hook=list).raw_decode(text, start.end())
    except (ValueError, RecursionError):
        return text
    if _JSON_START.search(text, end):
        raise UnclearVerdictError("The reply has more than one JSON object")
    lines = "".join(_as_line(key.replace("_", " "), value) for key, value in fields)
    return text[: start.start()] + lines + text[end:].lstrip().removeprefix("```")


def _as_line(key: str, value: object) -> str:
    if value is True and key.startswith("abstain"):
        return "vote: none\n"
    if isinstance(value, list):
        return ""
    if key.startswith("confidence"):
        return f"{key}: {value}\n"
    return f"vote: {value}\n".lower() if _JSON_VERDICT_KEY.fullmatch(key) else ""
