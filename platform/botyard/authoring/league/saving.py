"""A league's file: a match record on each line, whose seats also say which version of a bot sat there."""

import fcntl
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import orjson

from arena.runner import Deal
from arena.runner.record import new_record
from botyard.authoring.league.standings import League, Member
from botyard.authoring.records import MAX_RECORD_LENGTH
from botyard.errors import CommandError, UsageError
from engines import Json

TERMS = {"game": "game", "rules": "rules version", "components": "component set", "clock": "clock"}
_RECORD_START = b'{"format":'


class LeagueFile:
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file = path, file

    def load(self, league: League, deal: Deal, players: int) -> None:
        """Rates the saved matches. A bot in them that is not among the league's members joins as one."""
        terms = new_record(deal.game, deal.rules, deal.components, deal.seed, deal.clock)
        seen = set()
        self._file.seek(0)
        for number, line in enumerate(iter(lambda: self._file.readline(MAX_RECORD_LENGTH), b""), 1):
            if not line.strip():
                continue
            try:
                record = orjson.loads(line.removeprefix(BOM_UTF8))
                self._check_terms(record, terms, players)
                for seat in record["seats"]:
                    seat["entrant"] = _member_number(league.members, str(seat["typed"]), str(seat["version"]))
                # Two files that were joined may hold the same match, which must not count twice.
                if (match := (record["seed"], *(seat["version"] for seat in record["seats"]))) not in seen:
                    seen.add(match)
                    league.add(record)
            except (ValueError, TypeError, KeyError) as error:
                if not (league.matches and isinstance(error, orjson.JSONDecodeError) and _is_cut_off(line)):
                    raise CommandError(
                        f"{self._path}, line {number}, is not a match that `league --save` wrote. "
                        "The file is unchanged. Choose another, or remove that line."
                    ) from None
                self._file.truncate(self._file.tell() - len(line))
                print(f"The last match in {self._path} was cut off, and is dropped.", file=sys.stderr)
            else:
                if not line.endswith(b"\n"):  # An editor may have removed it.
                    self._file.write(b"\n")

    def _check_terms(self, record: Json, terms: Json, players: int) -> None:
        for name, words in TERMS.items():
            if (value := record[name]) != terms[name]:
                if isinstance(value, dict):
                    value = " ".join(f"--{key.replace('_', '-')} {number}" for key, number in value.items())
                raise CommandError(
                    f"The matches in {self._path} have another {words}: {value}. "
                    "Play on the same terms, or save to another file."
                )
        if (saved := len(record["seats"])) != players:
            raise CommandError(
                f"The matches in {self._path} have {saved} players. "
                f"Add --players {saved}, or save to another file."
            )

    def append(self, record: Json, members: list[Member]) -> None:
        for seat in record["seats"]:
            member = members[seat["entrant"]]
            seat.update(typed=member.name, version=member.version)
        self._file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        self._file.flush()


@contextmanager
def league_file(path: Path | None) -> Iterator[LeagueFile | None]:
    if path is None:
        yield None
        return
    try:
        file = path.open("a+b")
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror or 'it is not a file'}.") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(
                f"Another league is saving to {path}. Wait for it, or choose another file."
            ) from None
        yield LeagueFile(path, file)


def _is_cut_off(line: bytes) -> bool:
    """Whether it is a last line that a full disk or a power cut left unfinished."""
    unfinished = len(line) < MAX_RECORD_LENGTH and not line.endswith(b"\n")
    return unfinished and _RECORD_START.startswith(line[: len(_RECORD_START)])


def _member_number(members: list[Member], name: str, version: str) -> int:
    """A bot is known by its version, so it keeps its matches if it is renamed, but not if it is edited."""
    alike = [number for number, member in enumerate(members) if member.version == version]
    if alike:
        return next((number for number in alike if members[number].name == name), alike[0])
    taken = any(member.name == name for member in members)
    members.append(Member(f"{name} #{version[:6]}" if taken else name, version, playing=False))
    return len(members) - 1
