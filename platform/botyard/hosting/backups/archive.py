"""The backup file: a zip of a manifest and, for each table, its rows in COPY's text format."""

import os
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from botyard.errors import CommandError
from engines.english import counted

FORMAT = 1
MANIFEST = "botyard-backup.json"
TABLES = "botyard-tables/"
NEWER = "is of a newer release of Botyard than this one. Upgrade Botyard first."


class Header(BaseModel):
    """The fields that a manifest has in every version of the format."""

    format: int


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(Header):
    made_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    sequences: dict[str, int]

    def summary(self) -> str:
        rows = Counter({name: table.rows for name, table in self.tables.items()})
        return (
            f"{counted(rows['accounts_user'], 'account', 'accounts')}, "
            f"{counted(rows['submissions_submission'], 'submission', 'submissions')} and "
            f"{counted(rows['matches_match'], 'match', 'matches')}"
        )


def member(table: str) -> str:
    return f"{TABLES}{table}.tsv"


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """Writes to a temporary file, and renames it once it is complete. Only its owner may read it."""
    try:
        if path.exists() and not _may_replace(path):
            raise CommandError(f"{path} exists and is not a backup. Choose another name.")
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".botyard-backup-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                    yield archive
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        _sync(path.parent)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from error


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except BadZipFile:
        return path.stat().st_size == 0  # An empty file, such as `mktemp` makes, may be replaced.


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def checked_manifest(path: Path) -> Manifest:
    """Verifies the checksums of the whole file, and returns its manifest."""
    damaged = CommandError(f"{path} is cut off or damaged. Copy it again, or use another backup.")
    foreign = CommandError(f"{path} is not a Botyard backup. Give a file that `backup` wrote.")
    try:
        with path.open("rb") as file:
            begins_as_ours = TABLES.encode() in file.read(64)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with ZipFile(path) as archive:
            text = archive.read(MANIFEST)
            if Header.model_validate_json(text).format > FORMAT:
                raise CommandError(f"{path} {NEWER}")
            manifest = Manifest.model_validate_json(text)
            if archive.testzip() or not set(map(member, manifest.tables)) <= set(archive.namelist()):
                raise damaged
            return manifest
    except (BadZipFile, ValidationError, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError):
        raise (damaged if begins_as_ours else foreign) from None
