"""Reads files of match records, and checks a record from a file or a site before anything relies on it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.intake import IntakeError
from arena.intake.params import Params, checked_params
from arena.runner import Clock
from arena.runner.record import FORMAT, first_state, was_asked, win_shares
from botyard.errors import CommandError, UsageError
from engines import GAMES, Json, UnknownGame
from engines.loading import import_time_limit
from engines.text import json_text

MAX_RECORD_LENGTH = 8 * 2**20
"""This counts characters. A real record, with its logs, is far shorter."""


def checked(record: Any, where: str) -> Json:
    """The record, if it is a finished match that this Botyard can replay."""
    if not isinstance(record, dict) or "format" not in record:
        raise CommandError(f"{where} is not a match record. Make one with `play --json` or `export`.")
    if record["format"] != FORMAT:
        raise CommandError(f"{where} is in a format that this Botyard does not know. Upgrade it.")
    try:
        with import_time_limit():
            GAMES.require(str(record.get("game")))  # Never `find`: a record must not choose code to run.
    except UnknownGame as error:
        raise CommandError(
            f"{where} needs its game. {error} To add a game, give its folder with --game or in "
            "BOTYARD_GAMES, or install its package."
        ) from None
    if "moves" not in record:
        raise CommandError(f"{where} has no moves: the match is {record.get('status', 'not finished')}.")
    try:
        Clock(**record["clock"])
        state = first_state(record)
        for turn, move in enumerate(record["moves"]):
            was_asked(record, turn)
            if move["seat"] != state.seat or type(move["cpu_us"]) is not int:
                raise ValueError(f"Move {turn} has the wrong seat, or no time.")
            state.apply(move["move"])
        if state.result().scores != [seat["score"] for seat in record["seats"]]:
            raise ValueError("Its moves do not lead to its scores.")
        win_shares(record)
        if type(record.get("first_turn", 0)) is not int:
            raise ValueError("Its first_turn is not a whole number.")
    except KeyError as error:
        raise CommandError(f"{where} lacks the field {error}.") from None
    except (TypeError, ValueError, IndexError) as error:
        raise CommandError(f"{where} does not replay. {error}") from None
    return record


def read_records(path: Path) -> Iterator[Json]:
    """Streams JSON Lines, or one record laid out over many lines, as any shell's redirection saves them.

    The path `-` is standard input.
    """
    try:
        with open(0 if path == Path("-") else path, "rb") as raw:  # noqa: PTH123 (it may be a descriptor)
            text = json_text(raw)
            for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_LENGTH + 1), ""), 1):
                if line.strip():
                    where = f"{path}, line {number},"
                    whole = line + text.read(MAX_RECORD_LENGTH) if line.strip() == "{" else line
                    yield checked(_parsed(whole, where), where)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def all_records(source: str, token: str | None) -> Iterator[Json]:
    """The records in a file, or the one at a match's address on a site."""
    if "://" not in source:
        return read_records(Path(source))
    from botyard.authoring.download import fetch_record  # Only this needs httpx.

    return iter([fetch_record(source, token)])


def find_record(source: str, which: int | None, token: str | None) -> Json:
    """`which` counts from 1, and is by default the first."""
    count = 0
    for count, record in enumerate(all_records(source, token), 1):
        if count == (which or 1):
            return record
    raise CommandError(f"{source} holds no record number {which or 1}. It has {count}.")


def params_of(seat: Json) -> Params:
    try:
        return checked_params(seat.get("params", {}))
    except IntakeError as error:
        raise CommandError(f"The record's parameters are not valid. {error}") from None


def _parsed(text: str, where: str) -> Any:
    if len(text) > MAX_RECORD_LENGTH:
        raise CommandError(f"{where} is over {MAX_RECORD_LENGTH // 2**20} MiB, the limit for one record.")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise CommandError(
            f"{where} is not JSON. Give a file that `play --json` or `export` wrote."
        ) from None
