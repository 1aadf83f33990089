"""The two addresses that the guard forwards to, and the variables that lead a command to it."""

import base64
import functools
import re
import urllib.request
from collections.abc import Mapping
from urllib.parse import quote, unquote

import attrs
from yarl import URL

from sim.core.errors import InputError
from sim.core.hosts import is_this_machine

LOOPBACK = "127.0.0.1"
VENDORS = {
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
}
"""Each vendor's variable, and what its clients use if that is not set."""
ROUTE = re.compile(r"/([^/]+)/task-([^/]+)/(openai(?=/v1)|anthropic)(?:(?<=openai)/v1)?(/.*|)")
"""A path at a guard: its secret, its task, the vendor, and what the client added."""


@attrs.frozen
class Upstream:
    """Where one vendor's calls go."""

    address: URL
    authorization: str | None
    """From a user and a password in the address."""
    proxy: str | None
    guard_task: str | None
    """The task of the guard that listens there, if one does."""

    @property
    def name(self) -> str:
        """For messages. The rest of the address may be a secret."""
        return f"{self.address.host}:{self.address.port}"

    @functools.cached_property
    def origin(self) -> str:
        """By which its prices are found."""
        return str(self.address.origin())

    def url_of(self, path: str, query: str) -> URL:
        """`path` and `query` are as the client encoded them."""
        base = self.address
        return URL.build(
            scheme=base.scheme,
            authority=base.raw_authority,
            path=base.raw_path.rstrip("/") + path,
            query_string="&".join(filter(None, [base.raw_query_string, query])),
            encoded=True,
        )


def find_upstreams(environment: Mapping[str, str]) -> dict[str, Upstream]:
    """By vendor: what its variable names, or else the vendor itself."""
    return {
        vendor: _upstream(variable, environment.get(variable, "").strip() or default)
        for vendor, (variable, default) in VENDORS.items()
    }


def guarded_variables(
    environment: Mapping[str, str], port: int, secret: str, task: str
) -> dict[str, str]:
    """What to set for a command, so that its calls come to the guard and to no other proxy."""
    root = f"http://{LOOPBACK}:{port}/{secret}/task-{quote(task, safe='')}"
    variables = {
        "OPENAI_BASE_URL": f"{root}/openai/v1",
        "ANTHROPIC_BASE_URL": f"{root}/anthropic",
        "DOSADI_TASK": task,
    }
    exempt = environment.get("no_proxy") or environment.get("NO_PROXY", "")
    if urllib.request.getproxies().keys() & {"http", "all"} and exempt != "*":
        both = f"{exempt},{LOOPBACK}".lstrip(",")
        variables |= {"no_proxy": both, "NO_PROXY": both}
    return variables


def _upstream(variable: str, text: str) -> Upstream:
    try:
        address = URL(text)
    except ValueError:
        address = URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError(f"{variable} is not an address. Write it as http://HOST:PORT/PATH.")
    login = base64.b64encode(f"{address.user}:{address.password or ''}".encode()).decode()
    route = ROUTE.fullmatch(address.raw_path) if address.host == LOOPBACK else None
    return Upstream(
        address.with_user(None),
        authorization=f"Basic {login}" if address.user else None,
        proxy=_proxy_for(address.scheme, address.host),
        guard_task=unquote(route[2]) if route else None,
    )


def _proxy_for(scheme: str, host: str) -> str | None:
    """The proxy that the command would have used. None stands before a server on this machine."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or is_this_machine(host) or urllib.request.proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
