"""How many tokens a reply used, and what they cost."""

import contextlib
import functools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import attrs
import genai_prices
from genai_prices.data_snapshot import get_snapshot
from genai_prices.types import ModelInfo, Provider

from dosadi_tui.guard.calls import BYTES_A_TOKEN
from sim.core.errors import InputError, quote

_MILLION = 1_000_000
_MOST_TOKENS = 10**12
_SAMPLE_TOKENS = 10_000
_ANY_MODEL = ""
_COUNTED_APART = ("compaction", "advisor_message")
"""The steps of a reply of Messages whose tokens its totals leave out."""


@attrs.frozen
class Usage:
    """The tokens of one call."""

    input: int
    output: int
    details: genai_prices.Usage | None = None
    """The same with what is priced apart, such as cached input."""
    model: str = ""
    tier: Mapping[str, str] | None = None
    is_guess: bool = False

    @property
    def tokens(self) -> int:
        return self.input + self.output

    def plus_guess(self, output_bytes: int) -> "Usage":
        """For a reply that ended before it counted its output."""
        output = math.ceil(output_bytes / BYTES_A_TOKEN)
        details = self.details and self.details + genai_prices.Usage(output_tokens=output)
        return attrs.evolve(self, output=self.output + output, details=details, is_guess=True)


def read_usage(report: Mapping[str, Any], path: str) -> Usage | None:
    """From a reply's `usage`, `model` and `service_tier`. None if it has no count that is sound."""
    try:
        usage = report["usage"]
        if "prompt_tokens" in usage:
            vendor, flavor = "openai", "chat" if "completion_tokens" in usage else "embeddings"
            if flavor == "embeddings" and path.endswith("completions"):
                return None
        elif path.endswith("messages"):
            vendor, flavor = "anthropic", "default"
        else:
            vendor, flavor = "openai", "responses"
        provider = get_snapshot().find_provider(None, vendor, None)
        details = provider.extract_usage({"usage": usage}, api_flavor=flavor)[1]
        for step in usage.get("iterations") or ():
            if step["type"] in _COUNTED_APART:
                details += provider.extract_usage({"usage": step}, api_flavor=flavor)[1]
        read, written = int(details.input_tokens), int(details.output_tokens)
        # Some servers, such as xAI's, count what a model thinks in the total alone.
        if (unlisted := int(usage.get("total_tokens") or 0) - read - written) > 0:
            details += genai_prices.Usage(output_tokens=unlisted)
            written += unlisted
    except (LookupError, TypeError, ValueError, ArithmeticError):
        return None
    tiers = {"service_tier": report.get("service_tier"), "speed": usage.get("speed")}
    tier = {key: value for key, value in tiers.items() if isinstance(value, str)}
    found = Usage(read, written, details, str(report.get("model", "")), tier)
    return found if 0 < found.tokens < _MOST_TOKENS else None


class Prices:
    """The vendors' prices, as `genai-prices` has them offline, and those given by `--price`.

    One that names no model yields to the table, so a free local model makes no paid one free.
    """

    def __init__(self, given: Sequence[str] = ()) -> None:
        self._given = dict(map(_read_price, given))
        self._unlisted = self._given.pop(_ANY_MODEL, None)
        get_snapshot()  # Loading it would slow the first call.

    def rates(self, model: str, address: str) -> tuple[float, float] | None:
        """What a plain token costs, in and out, for an estimate. None if that is unknown."""
        listing = _listing(model.lower(), address)
        return self._given_for(model) or (listing.rates if listing else self._unlisted)

    def cost(self, usage: Usage, model: str, address: str) -> float:
        """What `usage` costs at `address`, where `model` was asked for. 0 if that is unknown."""
        if not (rates := self._given_for(model, usage.model)):
            listing = _listing(usage.model.lower(), address) or _listing(model.lower(), address)
            if listing:
                with contextlib.suppress(ValueError):  # Details that contradict their totals.
                    return listing.cost(usage)
            rates = listing.rates if listing else self._unlisted or (0.0, 0.0)
        return usage.input * rates[0] + usage.output * rates[1]

    def _given_for(self, *models: str) -> tuple[float, float] | None:
        return next(filter(None, (self._given.get(each.lower()) for each in models)), None)


class _Listing(NamedTuple):
    """A model in the table of prices."""

    model: ModelInfo
    seller: Provider
    rates: tuple[float, float]

    def cost(self, usage: Usage) -> float:
        counts = usage.details or _plain(usage.input, usage.output)
        found = self.model.calc_price(counts, self.seller, price_context=usage.tier)
        return float(found.total_price)


@functools.lru_cache(256)
def _listing(model: str, address: str) -> _Listing | None:
    """The price of whoever is at that address, or else of the model's maker."""
    sellers: list[dict[str, Any]] = [{"provider_api_url": address}, {}, {"provider_id": "openai"}]
    for seller in sellers:
        with contextlib.suppress(LookupError):
            reading, writing = (
                genai_prices.calc_price(counts, model, **seller)
                for counts in (_plain(_SAMPLE_TOKENS, 0), _plain(0, _SAMPLE_TOKENS))
            )
            first, second = (
                float(each.total_price) / _SAMPLE_TOKENS for each in (reading, writing)
            )
            return _Listing(reading.model, reading.provider, (first, second))
    return None


def _plain(read: int, written: int) -> genai_prices.Usage:
    return genai_prices.Usage(input_tokens=read, output_tokens=written)


def _read_price(text: str) -> tuple[str, tuple[float, float]]:
    model, _, amounts = text.rpartition("=")
    with contextlib.suppress(ValueError):
        figures = [float(each.strip().removeprefix("$")) for each in re.split("[,/:]", amounts)]
        if len(figures) <= 2 and all(0 <= each < _MILLION for each in figures):
            return model.strip().lower(), (figures[0] / _MILLION, figures[-1] / _MILLION)
    raise InputError(
        f"--price {quote(text)}: write what a million tokens cost, in and out, such as 2.5,10. "
        "For one model alone, write MODEL=2.5,10."
    )
