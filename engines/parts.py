"""The parts of a view that seldom change, which a match need not build and encode again at every turn.

A view's code writes `part(build, *arguments)` in place of `build(*arguments)`. So `build` must depend only on
its arguments, which must be hashable and never change, and the view must not look into what `part` returns.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import call
from typing import Any, Protocol, TypeVarTuple

import orjson

Arguments = TypeVarTuple("Arguments")


class Part(Protocol):
    def __call__(self, build: Callable[[*Arguments], Any], /, *arguments: *Arguments) -> Any: ...


built: Part = call
"""Builds the part anew, as data that the caller may change."""

shared: Part = lru_cache(maxsize=64)(call)
"""Gives the same data again for the same arguments, so the caller must neither change it nor pass it on."""


def _encode(build: Callable[..., Any], /, *arguments: Any) -> orjson.Fragment:
    return orjson.Fragment(orjson.dumps(build(*arguments)))


encoded: Part = lru_cache(maxsize=64)(_encode)
"""Gives the part as JSON text for orjson to copy, and remembers that for the same arguments."""
