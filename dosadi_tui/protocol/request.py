"""The base of every request. Its type argument is the type of its reply."""

from typing import Any, Generic, TypeVar, get_args

Reply = TypeVar("Reply")


class Request(Generic[Reply]):
    """Subclass it with `attrs.frozen`, and give it a row in `worker/handlers/__init__.py`.

    Fields and replies hold text, numbers, paths, tuples and frozen classes of those.
    """

    @classmethod
    def reply_type(cls) -> Any:
        (base,) = vars(cls)["__orig_bases__"]
        return get_args(base)[0]


class Query(Request[Reply]):
    """A request that changes nothing, and so is open to a read-only viewer."""
