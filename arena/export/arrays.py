"""Matches as arrays for training, in one .npz file, with a row for each move."""

import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy
from numpy.lib import format as npy
from numpy.typing import NDArray

from arena.export.lines import full_name, training_rows
from arena.refusals import Refused
from arena.runner.record import components_of
from bots.features import Features
from engines import GAMES, Json

Arrays = dict[str, NDArray[Any]]

# The columns that are the same as in a training row.
_COLUMNS = {"match": "<i8", "seed": "<U34", "turn": "<i4", "seat": "<i4", "by": "<U7"}
_COLUMNS |= {"score": "<f4", "rank": "<i4", "win": "<f4", "faulted": "?"}


def write_arrays(records: Iterable[tuple[int, Json]], path: Path, version: int = 1) -> int:
    """Takes each record with its number, and returns how many there were. A failure leaves `path` as it was.

    Each column grows in a compressed file of its own, so that memory does not grow with the matches.
    """
    features, first, count = None, "", 0
    bots: dict[str, int] = {}
    columns: dict[str, _Column] = {}
    with tempfile.TemporaryDirectory(prefix=".export-", dir=path.parent) as folder, ExitStack() as files:
        for number, record in records:
            if features is None:
                game, players = GAMES[record["game"]], len(record["seats"])
                features = Features(game, players, components_of(record), record["rules"], version)
                first = _encoding_terms(record)
            elif _encoding_terms(record) != first:
                raise Refused(
                    "arrays",
                    f"One file of arrays has one encoding, but match {record.get('id', number)} is "
                    f"{_encoding_terms(record)}, and the first is {first}. "
                    "Choose with --game, --players or --ladder.",
                )
            for name, rows in _arrays_of(record, number, features, bots).items():
                if name not in columns:
                    file = files.enter_context(Path(folder, name).open("w+b"))
                    columns[name] = files.enter_context(_Column(file, rows))
                columns[name].add(rows)
            count += 1
        if features is None:
            raise Refused("arrays", f"No match was selected, so {path} was not written.")

        with zipfile.ZipFile(whole := Path(folder, "whole"), "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
            for name, column in columns.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    column.copy_to(member)
            for name, value in _description(features, list(bots)).items():
                with archive.open(f"{name}.npy", "w") as member:
                    numpy.save(member, numpy.array(value))
        whole.replace(path)
    return count


def _encoding_terms(record: Json) -> str:
    """Names all that an encoding depends on."""
    versions = f"rules {record['rules']} and components {record['components'][:12]}"
    return f"{record['game']} for {len(record['seats'])} with {versions}"


def _arrays_of(record: Json, number: int, features: Features, bots: dict[str, int]) -> Arrays:
    rows = list(training_rows(record, number=number))
    for seat in record["seats"]:
        bots.setdefault(full_name(seat), len(bots))
    observations = numpy.array([features.encode(row["view"]) for row in rows], "<f4")
    masks = numpy.array([features.mask(row["view"], row["legal"]) for row in rows], "?")
    return {
        "observation": observations.reshape(len(rows), features.size),
        "action_mask": masks.reshape(len(rows), features.actions),
        "action": numpy.array([features.action(row["view"], row["move"]) for row in rows], "<i8"),
        "bot": numpy.array([bots[row["bot"]] for row in rows], "<i4"),
        **{name: numpy.array([row[name] for row in rows], kind) for name, kind in _COLUMNS.items()},
    }


def _description(features: Features, bots: list[str]) -> Json:
    return {
        "bots": bots,
        "names": features.names,
        "action_names": features.action_names,
        "game": features.game.slug,
        "players": features.players,
        "rules": features.rules,
        "components": features.components.hash,
        "version": features.version,
    }


class _Column(gzip.GzipFile):
    """The rows of one array so far. An .npy file cannot be streamed, since its length comes first."""

    def __init__(self, file: IO[bytes], like: NDArray[Any]) -> None:
        super().__init__(fileobj=file, mode="wb", compresslevel=1)
        self._file, self._type, self._row_shape, self._rows = file, like.dtype.str, like.shape[1:], 0

    def add(self, rows: NDArray[Any]) -> None:
        self.write(rows.tobytes())
        self._rows += len(rows)

    def copy_to(self, npy_file: IO[bytes]) -> None:
        self.close()
        self._file.seek(0)
        header = {"descr": self._type, "fortran_order": False, "shape": (self._rows, *self._row_shape)}
        npy.write_array_header_1_0(npy_file, header)
        with gzip.GzipFile(fileobj=self._file, mode="rb") as rows:
            shutil.copyfileobj(rows, npy_file)
