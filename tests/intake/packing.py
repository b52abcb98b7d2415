"""Archives as various tools make them."""

import io
import json
import tarfile
import zipfile

import pytest

from arena.intake import IntakeError, from_upload

MAIN = b"from bots.kit import run\n\nrun(lambda turn: turn.legal[0])\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` maps a name, or a ZipInfo, to content."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def zipped_by_0_1_0(files):
    """What that version stored for a Python bot."""
    with zipfile.ZipFile(packed := io.BytesIO(zipped(files)), "a") as archive:
        archive.comment = json.dumps({"entry": "main.py", "language": "python"}).encode()
    return packed.getvalue()


def zipped_with_raw_names(files, encoding):
    """A zip whose names are not marked as UTF-8, as macOS and Windows write them."""

    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits & ~0x800  # This bit says UTF-8.

    return zipped({Unmarked(name): data for name, data in files.items()})


def tarred(files, mode="w:gz", extra=(), **options):
    """`extra` holds TarInfos without content, such as links."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, **options) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        for info in extra:
            archive.addfile(info)
    return packed.getvalue()


def tar_entry(name, kind, target="", size=0):
    info = tarfile.TarInfo(name)
    info.type, info.linkname, info.size = kind, target, size
    return info


def written(files, folder):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def upload(data, name="bot.zip"):
    return from_upload(name, io.BytesIO(data))


def refusal(data, name="bot.zip"):
    with pytest.raises(IntakeError) as caught:
        upload(data, name)
    return str(caught.value)
