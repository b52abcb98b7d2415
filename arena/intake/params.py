"""A bot's parameters: their defaults in bot.toml, and other values as an author types them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from math import isfinite
from typing import TypeGuard

from arena.intake.errors import IntakeError, listed, shown
from arena.intake.limits import MAX_PARAMS_BYTES

Value = bool | int | float | str
Params = Mapping[str, Value]

_NAME = re.compile(r"\w[\w-]*")
_EXAMPLE = "Write a line such as depth = 3 under a line [params]."


def checked_params(table: object) -> dict[str, Value]:
    """Checks the `[params]` of a bot.toml, or the `params` of a record's seat."""
    if not isinstance(table, dict):
        raise IntakeError(f"params must be a table. {_EXAMPLE}")
    for name, value in table.items():
        if not _NAME.fullmatch(name):
            raise IntakeError(f"The parameter '{shown(name)}' needs a name of letters, digits, _ and -.")
        if not _is_value(value):
            raise IntakeError(
                f"The parameter {shown(name)} must be a number, true, false or text in quotes. "
                "A number must be finite, and a whole number must fit in 64 bits."
            )
    if len(json.dumps(table)) > MAX_PARAMS_BYTES:
        raise IntakeError(
            f"The parameters take over {MAX_PARAMS_BYTES // 1024} KiB. Move some to a data file."
        )
    return table


def typed_params(text: str, defaults: Params) -> dict[str, Value]:
    """Reads `name=value,name=value`. Each value must be of the same kind as its default.

    >>> typed_params("depth=3,quick=true,book=007", {"depth": 1, "quick": False, "book": "none"})
    {'depth': 3, 'quick': True, 'book': '007'}
    """
    if re.search(r"=\{.*\}", text):
        raise IntakeError("The shell did not expand the braces. Use bash or zsh, with no quotes or spaces.")
    params: dict[str, Value] = {}
    for setting in text.split(","):
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or not name:
            raise IntakeError(
                f"Write parameters as BOT@name=value,name=value, not as '{shown(setting)}'. "
                "For several values of one, write BOT@name={1,2}."
            )
        if name not in defaults:
            raise IntakeError(_unknown(name, defaults))
        if name in params:
            raise IntakeError(f"The parameter {name} is set twice. Keep one.")
        params[name] = _like(defaults[name], name, value)
    return checked_params(params)


def _unknown(name: str, defaults: Params) -> str:
    problem = f"There is no parameter called '{shown(name)}'."
    if not defaults:
        return f"{problem} The bot has none: give each a default under [params], in bot.toml in its folder."
    guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name.lower(), defaults, 1))
    return f"{problem}{guess} The bot has: {listed(defaults)}."


def _like(default: Value, name: str, text: str) -> Value:
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        if text.lower() not in ("true", "false"):
            raise IntakeError(f"The parameter {name} is true or false, not '{shown(text)}'.")
        return text.lower() == "true"
    for kind in (type(default), float):  # A default of 1 does not rule out 0.5.
        with suppress(ValueError):
            return kind(text)
    raise IntakeError(f"The parameter {name} is a number, not '{shown(text)}'.")


def _is_value(value: object) -> TypeGuard[Value]:
    if isinstance(value, str):
        return not re.search("[\ud800-\udfff]", value)  # Bytes that a shell passed, and that are not UTF-8.
    if isinstance(value, float):
        return isfinite(value)
    return isinstance(value, int) and -(2**63) <= value < 2**63
