"""The condition language of alerts, weight rules and breakpoints: `avg_happiness < 50`.

It has numbers, names, `+ - * /`, comparisons, `and`, `or`, `not` and brackets, and nothing else.
"""

import ast
import functools
import threading
import warnings
from collections.abc import Callable, Collection

from simpleeval import SimpleEval

from sim.core.errors import InputError, quote, suggest

MAX_LENGTH = 300
MAX_DEPTH = 40
_LITERALS = {"true": True, "false": False}
_GRAMMAR = (
    *(ast.Expression, ast.Name, ast.Load, ast.Constant, ast.BoolOp, ast.And, ast.Or),
    *(ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div),
    *(ast.Compare, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
)
_HINT = "Use names, numbers, + - * /, < <= > >= == !=, and, or, not, as in 'avg_happiness < 50'."


class UnknownNameError(InputError):
    def __init__(self, problem: str, known: Collection[str] = ()) -> None:
        super().__init__(f"{problem} Valid names: {', '.join(known)}." if known else problem)
        self.problem = problem
        """The message without its list, for a place that shows the names already."""


class Condition:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"A condition may have {MAX_LENGTH} characters at most. Shorten it.")
        try:
            with warnings.catch_warnings(action="ignore"):  # the parser's, about `1and`
                tree = ast.parse(" ".join(text.lower().split()), mode="eval")
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            raise InputError(f"Cannot read the condition {quote(text)}. {_HINT}") from None
        nodes = list(ast.walk(tree))
        if not all(map(_allowed, nodes)):
            raise InputError(f"The condition {quote(text)} is outside the language. {_HINT}")
        if _depth(tree.body) > MAX_DEPTH:
            raise InputError(f"A condition may be {MAX_DEPTH} levels deep at most. Simplify it.")
        self.text = text
        self.names = sorted({n.id for n in nodes if isinstance(n, ast.Name)} - _LITERALS.keys())
        self._tree = tree.body
        self._evaluator = SimpleEval()
        # Runs in different threads share a parsed condition, and its evaluator holds their values.
        self._lock = threading.Lock()

    def check_names(self, known: Collection[str]) -> None:
        for name in self.names:
            if name not in known:
                hint = suggest(name, known)
                problem = f"Unknown name {quote(name)} in the condition {quote(self.text)}."
                if hint.startswith("Did"):
                    problem += f" {hint}"
                raise UnknownNameError(problem, known)

    def holds(self, read: Callable[[str], float]) -> bool:
        """Evaluate with `read(name)` for each name. A division by zero makes it false."""
        values = _LITERALS | {name: read(name) for name in self.names}
        with self._lock:
            self._evaluator.names = values
            try:
                return bool(self._evaluator.eval(self.text, self._tree))
            except ArithmeticError:
                return False


@functools.lru_cache(maxsize=256)
def condition(text: str) -> Condition:
    """The parsed form of `text`. Rules are kept as text, and are evaluated again and again."""
    return Condition(text)


def _depth(node: ast.AST) -> int:
    depth, level = 0, [node]
    while level:
        depth, level = depth + 1, [child for each in level for child in ast.iter_child_nodes(each)]
    return depth


def _allowed(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, int | float)
    return isinstance(node, _GRAMMAR)
