"""A bot's files in their one canonical form."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from arena.intake.packing import pack_files, unpack_files
from arena.intake.params import Params

END_OF_OLD_ZIP = re.compile(rb'", "language": "\w+"\}\Z')
"""How the zips that version 0.1.0 stored end: with the comment that `Bundle.pack` writes, but no params."""


@dataclass(frozen=True)
class Bundle:
    files: Mapping[str, bytes] = field(repr=False, hash=False)
    """Contents by relative path, with forward slashes. Source is UTF-8 with LF; data is as it came."""
    entry: str
    language: str
    """A key of `LANGUAGES`."""
    params: Params = field(default_factory=dict, hash=False)
    """The defaults in its bot.toml, which is one of the files."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "files", MappingProxyType(dict(sorted(self.files.items()))))

    def __reduce__(self) -> tuple[Any, ...]:
        return Bundle, (dict(self.files), self.entry, self.language, self.params)

    @cached_property
    def hash(self) -> str:
        """SHA-256 in hex. It depends on the content alone, never on how that was packed."""
        digests = {path: hashlib.sha256(data).hexdigest() for path, data in self.files.items()}
        return hashlib.sha256(json.dumps([self.language, self.entry, digests]).encode()).hexdigest()

    def pack(self) -> bytes:
        """The zip that is stored and downloaded. Uploading it gives this bundle again. Raises IntakeError."""
        # These are stored, so that a later change in how intake finds them cannot alter this bundle.
        found: dict[str, object] = {"entry": self.entry, "language": self.language}
        if self.params:
            found["params"] = self.params
        return pack_files(self.files, json.dumps(found).encode())

    @classmethod
    def unpack(cls, packed: bytes) -> "Bundle":
        """The inverse of `pack`, for bytes that we stored. A user's bytes must go through `from_upload`."""
        files, comment = unpack_files(packed)
        return cls(files, **json.loads(comment))

    def write_to(self, folder: Path) -> None:
        """Writes the files so that any user can read them, whatever the umask: bots run as another user."""
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o755)
        for path, data in self.files.items():
            for parent in reversed(Path(path).parents[:-1]):
                (folder / parent).mkdir(exist_ok=True)
                (folder / parent).chmod(0o755)
            (folder / path).write_bytes(data)
            (folder / path).chmod(0o644)
