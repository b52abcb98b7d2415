"""What is stored is bounded as an upload is, and a download can be uploaded again."""

import io
import tracemalloc
from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from django.apps import apps

from arena.intake import MAX_UPLOAD_BYTES, Bundle, packing, source
from arena.intake.projects import tree
from arena.refusals import Refused
from arena.submissions import sources, uploads
from arena.submissions.models import Source, Submission
from tests.cast import GAME
from tests.intake.packing import MAIN, refusal, tarred, upload, zipped, zipped_by_0_1_0

MIB = 1 << 20


def send(owner, data):
    return uploads.submit(owner, GAME, "bot", "bot", io.BytesIO(data))


def equal_files(count, size):
    return {"main.py": MAIN} | dict.fromkeys((f"data/é{n}" for n in range(count)), Random(0).randbytes(size))


def test_many_equal_files_are_stored_as_small_as_they_came_and_in_little_memory(owner):
    files = equal_files(1999, 11_000)
    assert sum(map(len, files.values())) > MAX_UPLOAD_BYTES
    sent = tarred(files, compresslevel=6)
    tracemalloc.start()
    submission = send(owner, sent).submission
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    download = sources.download(submission)
    assert len(download) < 2 * len(sent)
    assert peak < 32 * MIB
    assert submission.source.bundle().files == files
    assert upload(download).hash == submission.source_id


def test_an_upload_at_the_limit_can_be_downloaded_and_sent_again_though_it_grew(owner, small_limits):
    submission = send(owner, tarred({"main.py": MAIN, "weights": Random(0).randbytes(199_500)})).submission
    grown = Bundle({"main.py": MAIN, "weights": Random(0).randbytes(230_000)}, "main.py", "python")
    assert send(owner, sources.download(submission)).submission == submission
    assert upload(grown.pack()) == grown
    assert "limit for an upload" in refusal(zipped(grown.files))


def similar_files(sides):
    """Files that resemble each other are neighbours here, and far apart in order of name."""
    return {"main.py": MAIN} | {
        f"{side}/{n}": side.encode() + Random(n).randbytes(10_000) for n in range(15) for side in sides
    }


def test_similar_files_are_stored_small_whatever_their_names(owner, small_limits):
    submission = send(owner, tarred(files := similar_files(["a", "bb", "ccc"]))).submission
    assert upload(sources.download(submission)).files == files


def overlapping_files():
    data = Random(0).randbytes(180_000)
    return {"main.py": MAIN} | {f"{n * 7 % 17}.bin": data[n * 10_000 :][:20_000] for n in range(17)}


def test_files_that_pack_small_only_in_the_uploads_order_are_refused(owner, small_limits):
    with pytest.raises(Refused, match="the most that is stored"):
        send(owner, tarred(overlapping_files()))
    assert not Source.objects.exists()


def test_a_bots_own_file_is_not_taken_for_a_solid_download():
    bundle = upload(zipped({packing.SOLID_MEMBER: b"data", "main.py": MAIN}))
    assert Bundle.unpack(bundle.pack()) == upload(bundle.pack()) == bundle


def test_a_source_that_outgrows_its_limit_as_utf8_can_be_sent_again(monkeypatch):
    monkeypatch.setattr(source, "MAX_SOURCE_BYTES", 1000)
    monkeypatch.setattr(tree, "MAX_SOURCE_BYTES", 1000)
    bundle = upload(zipped({"bot.py": b"# coding: latin-1\n" + MAIN + b"#" + b"\xe9" * 900, "util.py": ""}))
    assert len(bundle.files["bot.py"]) > 1800
    assert upload(bundle.pack()) == bundle
    assert "the limit for one source file" in refusal(("#" + "é" * 1000).encode(), "main.py")
    assert "the limit for one source file" in refusal(("#" + "🎲" * 900).encode(), "main.py")
    assert "the limit for one source file" in refusal(b"# coding: l1\n".ljust(1000, b"#"), "main.py")
    assert "Save it again as UTF-8" in refusal(b"#" + b"\xa3" * 1000, "main.py")


@pytest.mark.parametrize("files", [equal_files(40, 10_000), similar_files("abc")], ids=["equal", "similar"])
def test_a_large_zip_that_0_1_0_stored_is_repacked_and_keeps_its_hash(
    owner, small_limits, monkeypatch, files
):
    submission = send(owner, tarred(files)).submission
    Source.objects.update(archive=zipped_by_0_1_0(files))
    assert "limit for an upload" in refusal(sources.download(submission))

    (path,) = (Path(uploads.__file__).parent / "migrations").glob("*_storage.py")
    migration = import_module(f"arena.submissions.migrations.{path.stem}")
    monkeypatch.setattr(migration, "MAX_UPLOAD_BYTES", 200_000)
    migration.repack_large_sources(apps, None)
    assert send(owner, sources.download(submission)).submission == Submission.objects.get()
