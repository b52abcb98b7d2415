"""A bot's files in their one canonical form."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

_UNIX = 3
_READABLE_FILE = 0o100644 << 16


@dataclass(frozen=True)
class Bundle:
    files: Mapping[str, bytes] = field(repr=False, hash=False)
    """Contents by relative path, with forward slashes. Source is UTF-8 with LF; data is as it came."""
    entry: str
    language: str
    """A key of `LANGUAGES`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "files", MappingProxyType(dict(sorted(self.files.items()))))

    def __reduce__(self) -> tuple[Any, ...]:
        return Bundle, (dict(self.files), self.entry, self.language)

    @cached_property
    def hash(self) -> str:
        """SHA-256 in hex. It depends on the content alone, never on how that was packed."""
        digests = {path: hashlib.sha256(data).hexdigest() for path, data in self.files.items()}
        return hashlib.sha256(json.dumps([self.language, self.entry, digests]).encode()).hexdigest()

    def pack(self) -> bytes:
        """A zip with no dates or owners in it. Uploading it gives this bundle again."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            # These are stored, so that a later change in how intake finds them cannot alter this bundle.
            archive.comment = json.dumps({"entry": self.entry, "language": self.language}).encode()
            for path, data in self.files.items():
                info = zipfile.ZipInfo(path)
                info.create_system, info.external_attr = _UNIX, _READABLE_FILE
                archive.writestr(info, data, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> "Bundle":
        """The inverse of `pack`, for bytes that we stored. A user's bytes must go through `from_upload`."""
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            return cls(
                {path: archive.read(path) for path in archive.namelist()}, **json.loads(archive.comment)
            )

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
