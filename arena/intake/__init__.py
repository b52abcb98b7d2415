"""Turns whatever an author hands over (a source file, a folder, a zip or a tar.gz) into a `Bundle`.

The upload form, the API and the local commands all come through here, so they accept the same things.
"""

from arena.intake.bundle import Bundle
from arena.intake.errors import IntakeError
from arena.intake.languages import LANGUAGES, Language
from arena.intake.limits import MAX_FILES, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES
from arena.intake.receive import from_path, from_upload

__all__ = [
    "LANGUAGES",
    "MAX_FILES",
    "MAX_UNPACKED_BYTES",
    "MAX_UPLOAD_BYTES",
    "Bundle",
    "IntakeError",
    "Language",
    "from_path",
    "from_upload",
]
