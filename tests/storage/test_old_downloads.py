"""A download of what version 0.1.0 stored can be uploaded again, even if it is past today's limits."""

from importlib import import_module

import pytest
from django.db import connection

from arena.intake import Bundle, assemble
from arena.refusals import Refused
from arena.submissions import sources, uploads
from arena.submissions.models import OldDownload, Source, Submission
from botyard.commands.submit import _packed
from botyard.errors import CommandError
from tests.cast import GAME
from tests.intake.packing import zipped, zipped_by_0_1_0
from tests.storage.test_packing import overlapping_files, send

MIGRATION = import_module("arena.submissions.migrations.0008_old_downloads")


@pytest.fixture(params=["too large packed", "too large unpacked"])
def stored(request, owner, monkeypatch):
    """A submission as version 0.1.0 stored it, and its download."""
    files = overlapping_files()
    submission = uploads.register(owner, GAME, "bot", Bundle(files, "main.py", "python")).submission
    old = zipped_by_0_1_0(files)
    Source.objects.filter(pk=submission.source_id).update(archive=old)
    if request.param == "too large packed":
        request.getfixturevalue("small_limits")
    else:
        monkeypatch.setattr(assemble, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(Refused, match="limit"):
        send(owner, old)
    with connection.cursor() as cursor:
        cursor.execute(MIGRATION.NOTE_EVERY_DOWNLOAD)
    return submission, sources.download(submission)


def test_it_brings_back_an_upload_whose_files_were_deleted(owner, stored):
    submission, download = stored
    uploads.mark_deleted(submission)
    Source.objects.update(archive=b"")
    assert send(owner, download).submission == submission
    submission.refresh_from_db()
    assert submission.status == Submission.Status.PENDING
    assert submission.source.bundle().hash == submission.source_id


def test_any_other_bytes_are_held_to_the_limits(owner, stored):
    _, download = stored
    assert OldDownload.objects.get().size == len(download)
    for changed in (download + b" ", download.replace(b"main.py", b"Main.py")):
        with pytest.raises(Refused, match="limit"):
            send(owner, changed)


def test_the_submit_command_sends_it_as_it_is(stored, tmp_path):
    _, download = stored
    (file := tmp_path / "bot.zip").write_bytes(download)
    assert _packed(file) == download
    file.write_bytes(zipped(overlapping_files()))
    with pytest.raises(CommandError, match="limit"):
        _packed(file)
