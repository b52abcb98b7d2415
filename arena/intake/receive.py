"""Takes a bot from an uploaded stream, or from a path on this machine."""

import re
from pathlib import Path
from typing import BinaryIO

from arena.intake.archives import archive_members
from arena.intake.assemble import assemble
from arena.intake.bundle import Bundle
from arena.intake.errors import IntakeError, shown
from arena.intake.folders import folder_members
from arena.intake.languages import language_of
from arena.intake.limits import MAX_STORED_BYTES, MAX_UPLOAD_BYTES, MIB
from arena.intake.members import Member
from arena.intake.packing import is_solid

_SHEBANG = re.compile(rb"#![^\n]{0,200}?\b(python|node)")


def from_upload(filename: str, stream: BinaryIO) -> Bundle:
    """Takes a source file, a zip or a tar.gz. Raises `IntakeError` with a message for the author."""
    name = re.split(r"[/\\]", filename)[-1].strip() or "The file"
    data = _read_within_limit(name, stream)
    if not data:
        raise IntakeError(f"{shown(name)} is empty. Save it in your editor, then try again.")
    members = archive_members(data)
    if members is None:
        members = [Member(_source_name(name, data), len(data), lambda: data)]
    return assemble(members)


def from_path(path: Path) -> Bundle:
    """Takes a folder, or any file that `from_upload` takes."""
    try:
        if path.is_dir():
            return assemble(folder_members(path))
        with path.open("rb") as stream:
            return from_upload(path.name, stream)
    except OSError as error:
        raise IntakeError(
            f"{shown(str(error.filename or path))} cannot be read: {error.strerror}. Check the path."
        ) from error


def _read_within_limit(name: str, stream: BinaryIO) -> bytes:
    data, limit = bytearray(), MAX_UPLOAD_BYTES
    while chunk := stream.read(min(MIB, limit + 1 - len(data))):
        data += chunk
        limit = MAX_STORED_BYTES if is_solid(data) else MAX_UPLOAD_BYTES
        if len(data) > limit:
            raise IntakeError(
                f"{shown(name)} is over {MAX_UPLOAD_BYTES // MIB} MiB, the limit for an upload. "
                "Leave out what the bot does not need to play, such as .git or a virtual environment."
            )
    return bytes(data)


def _source_name(name: str, data: bytes) -> str:
    """Names a lone file `main` with its own ending, so it is never dropped for looking like litter."""
    if name.lower().endswith((".zip", ".tar", ".tgz", ".gz")):
        raise IntakeError(f"{shown(name)} is named like an archive, but is not one. Make it again.")
    # Notepad adds .txt to a name unless it is told not to.
    ending = "." + name.lower().removesuffix(".txt").rpartition(".")[2]
    if language_of(f"main{ending}"):
        return f"main{ending}"
    if found := _SHEBANG.match(data):
        return "main.py" if found[1] == b"python" else "main.js"
    raise IntakeError(
        f"{shown(name)} is neither a source file nor an archive. Send a file ending in "
        ".py, .cpp, .rs, .js or .java, or a zip or a tar.gz of the bot's folder."
    )
