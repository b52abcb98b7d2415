"""The source of an encoder, which the fields write line by line.

Walking the tree of fields for every view would cost more than the rest of a training step. So each field
writes, once, the few lines of Python that encode it, and they are compiled into one function:

    def encode(view, out):
        you = view['you'] or 0
        value1 = view['hand']
        out[8] = value1['coal']
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from types import TracebackType
from typing import Any, NamedTuple


class Place(NamedTuple):
    """An index into the numbers: a constant, plus a variable if the field is inside a loop."""

    constant: int
    variable: str = ""

    def after(self, size: int) -> "Place":
        return Place(self.constant + size, self.variable)

    def __str__(self) -> str:
        return f"{self.variable} + {self.constant}" if self.variable else str(self.constant)


class Source:
    """The body of `encode(view, out)`, where `out` starts as zeros. `you` is the seat that counts first."""

    def __init__(self) -> None:
        self.path = ""
        """The field that is being written, such as `players[].hand`."""
        self._lines = ["def encode(view, out):"]
        self._paths = [""]
        self._indent = 1
        self._constants: dict[str, Any] = {}
        self._numbers = count(1)

    def line(self, text: str) -> None:
        self._lines.append("    " * self._indent + text)
        self._paths.append(self.path)

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.line(f"{opening}:")
        self._indent += 1
        yield
        self._indent -= 1

    @contextmanager
    def inside(self, step: str) -> Iterator[None]:
        outer, self.path = self.path, self.path + step
        yield
        self.path = outer

    def require(self, condition: str, problem: str) -> None:
        self.line(f"if not ({condition}): raise ValueError({problem!r})")

    def name(self, kind: str) -> str:
        """A name that is not in use."""
        return f"{kind}{next(self._numbers)}"

    def variable(self, expression: str) -> str:
        """A name for the expression's value, so that it is worked out once."""
        if expression.isidentifier():
            return expression
        self.line(f"{(name := self.name('value'))} = {expression}")
        return name

    def constant(self, value: object) -> str:
        """A name by which the encoder can read this value."""
        self._constants[name := self.name("constant")] = value
        return name

    def compiled(self) -> Callable[[Any, Any], None]:
        exec(compile("\n".join(self._lines), "<encoder>", "exec"), self._constants)
        encode: Callable[[Any, Any], None] = self._constants["encode"]
        return encode

    def path_at(self, traceback: TracebackType | None) -> str:
        """The field that the encoder was writing when it failed."""
        while traceback and traceback.tb_frame.f_globals is not self._constants:
            traceback = traceback.tb_next
        return self._paths[traceback.tb_lineno - 1].lstrip(".") if traceback else ""
