"""A sequence of similar JSON values, each written as its difference from the one before.

A delta is one of these, and `static/replay/documents.js` reads the same forms:

- `{key: delta}`: change those entries of an object or a list; `{}` changes nothing
- `[start, removed, added]`: splice a list
- `[value]`, or a bare number, string, boolean or null: replace the value
"""

from collections.abc import Iterable, Iterator
from typing import Any


def difference(old: Any, new: Any) -> Any:
    """
    >>> difference({"cash": 5, "deck": [4, 5, 6]}, {"cash": 7, "deck": [5, 6]})
    {'cash': 7, 'deck': [0, 1, []]}
    """
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        return {key: difference(old[key], value) for key, value in new.items() if old[key] != value}
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return _splice(old, new)
        return {str(at): difference(old[at], value) for at, value in enumerate(new) if old[at] != value}
    return [new] if isinstance(new, dict | list | tuple) else new


def _splice(old: list[Any], new: list[Any]) -> list[Any]:
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[~at] != new[~at]), shorter - head)
    return [head, len(old) - head - tail, new[head : len(new) - tail]]


def patched(old: Any, delta: Any) -> Any:
    """The value that `delta` makes of `old`, which is left as it was."""
    if isinstance(delta, dict):
        new = old.copy()
        for key, change in delta.items():
            at = int(key) if isinstance(old, list) else key
            new[at] = patched(old[at], change)
        return new
    if not isinstance(delta, list):
        return delta
    if len(delta) == 1:
        return delta[0]
    start, removed, added = delta
    return [*old[:start], *added, *old[start + removed :]]


def encoded(values: Iterable[Any]) -> list[Any]:
    deltas, previous = [], None
    for value in values:
        deltas.append(difference(previous, value))
        previous = value
    return deltas


def decoded(deltas: Iterable[Any]) -> Iterator[Any]:
    value = None
    for delta in deltas:
        value = patched(value, delta)
        yield value
