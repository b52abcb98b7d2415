"""Finds the place in a value that is not JSON, or at which it differs from another."""

import math


def not_json(value: object, path: str = "") -> str | None:
    """A sentence about the first part of the value that JSON cannot hold, or None. A tuple counts as a list.

    >>> not_json({"hands": [[], {3}]})
    "['hands'][1] is a set, which JSON cannot hold: {3}. Use lists, dicts, strings and numbers."
    """
    if isinstance(value, dict):
        for key, item in value.items():
            if type(key) is not str:
                return (
                    f"{path} has the key {key!r:.60}, but JSON's keys are strings. Use str(key), or a list."
                )
            if type(item) is not str and (problem := not_json(item, f"{path}[{key!r}]")):
                return problem
    elif isinstance(value, list) or type(value) is tuple:
        for index, item in enumerate(value):
            if type(item) is not str and (problem := not_json(item, f"{path}[{index}]")):
                return problem
    elif isinstance(value, int | float):
        if not (-(2**63) <= value < 2**64 if isinstance(value, int) else math.isfinite(value)):
            return f"{path} is {value!r:.60}, but a number must be finite and fit in 64 bits."
    elif value is not None and not isinstance(value, str):
        return (
            f"{path} is a {type(value).__name__}, which JSON cannot hold: {value!r:.60}. "
            "Use lists, dicts, strings and numbers."
        )
    return None


def difference(first: object, second: object, path: str = "") -> str:
    """Where two JSON values differ, and how.

    >>> difference({"hand": [1, 2], "pot": 3}, {"hand": [1, 5], "pot": 3})
    "['hand'][1] is 2 in one and 5 in the other"
    """
    pairs: list[tuple[object, object, object]] = []
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        pairs = [(key, first[key], second[key]) for key in first]
        if first == second and list(first) != list(second):
            return f"{path} has its keys in the order {[*first]} in one and {[*second]} in the other"
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        pairs = [(index, *pair) for index, pair in enumerate(zip(first, second, strict=True))]
    for key, one, other in pairs:
        if repr(one) != repr(other):
            return difference(one, other, f"{path}[{key!r}]")
    return f"{path} is {first!r:.200} in one and {second!r:.200} in the other"
