"""How many tokens a reply used, and what they cost."""

import contextlib
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import genai_prices
from genai_prices.data_snapshot import get_snapshot

from dosadi_tui.guard.calls import BYTES_A_TOKEN
from sim.core.errors import InputError, quote

_MILLION = 1_000_000
_MOST_TOKENS = 10**12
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
        if self.details is None:
            return attrs.evolve(self, output=self.output + output, is_guess=True)
        details = self.details + genai_prices.Usage(output_tokens=output)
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
        counts = int(details.input_tokens), int(details.output_tokens)
    except (LookupError, TypeError, ValueError, ArithmeticError):
        return None
    tiers = {"service_tier": report.get("service_tier"), "speed": usage.get("speed")}
    tier = {key: value for key, value in tiers.items() if isinstance(value, str)}
    found = Usage(*counts, details, str(report.get("model", "")), tier)
    return found if found.tokens < _MOST_TOKENS else None


class Prices:
    """The vendors' prices, as `genai-prices` has them offline, under those given by `--price`."""

    def __init__(self, given: Sequence[str] = ()) -> None:
        self._given = dict(map(_read_price, given))
        get_snapshot()  # Loading it would slow the first call.

    def cost(self, usage: Usage, model: str, address: str) -> float | None:
        """What `usage` of the `model` that was asked for costs at `address`. None if unknown."""
        names = [name.lower() for name in (usage.model, model) if name]
        for name in (*reversed(names), _ANY_MODEL):
            if price := self._given.get(name):
                return (usage.input * price[0] + usage.output * price[1]) / _MILLION
        plain = genai_prices.Usage(input_tokens=usage.input, output_tokens=usage.output)
        for name in names:
            for seller in (address, None):
                # Details that contradict their totals are left out, and so is any discount.
                for counts in (usage.details or plain, plain):
                    with contextlib.suppress(ValueError):
                        try:
                            found = genai_prices.calc_price(
                                counts, name, provider_api_url=seller, price_context=usage.tier
                            )
                        except LookupError:
                            break
                        return float(found.total_price)
        return None


def _read_price(text: str) -> tuple[str, tuple[float, float]]:
    model, _, amounts = text.rpartition("=")
    with contextlib.suppress(ValueError):
        figures = [float(each.strip().removeprefix("$")) for each in re.split("[,/:]", amounts)]
        if len(figures) <= 2 and all(0 <= each < _MILLION for each in figures):
            return model.strip().lower(), (figures[0], figures[-1])
    raise InputError(
        f"--price {quote(text)}: write what a million tokens cost, in and out, such as 2.5,10. "
        "For one model alone, write MODEL=2.5,10."
    )
