"""What is refused, with which message, and at what cost."""

import gzip
import io
import os
import stat
import struct
import tarfile
import time
import tracemalloc
import zipfile

import pytest

from arena.intake import MAX_FILES, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, IntakeError, from_path, from_upload
from tests.intake.packing import MAIN, refusal, tar_entry, tarred, upload, written, zipped

MIB = 1 << 20
ZEROS = gzip.compress(bytes(MIB))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"agent.py": MAIN, "util.py": MAIN}, ["No entry file", "agent.py, util.py", "bot.toml"]),
        ({"main.py": MAIN, "main.cpp": b"1"}, ["More than one", "main.cpp, main.py"]),
        ({"v1/main.py": MAIN, "v2/main.py": MAIN}, ["More than one", "v1/main.py, v2/main.py"]),
        ({"main.go": b"1", "bot.exe": b"1"}, ["No source file", "bot.exe, main.go", "Rust (.rs)"]),
        ({"inner.zip": zipped({"main.py": MAIN})}, ["No source file", "inner.zip"]),
        ({f"{number}.txt": b"" for number in range(30)}, ["and 18 more"]),
        ({".DS_Store": b"1"}, ["no files", ".DS_Store"]),
        ({}, ["no files"]),
        ({"main.py": b" \r\n"}, ["main.py is empty"]),
        ({"main.py": b"\x7fELF\0\0\1\2\3\4"}, ["main.py is not plain text"]),
        ({"main.py": b"{\\rtf1\\ansi"}, ["main.py is not plain text"]),
        ({"main.py": MAIN.decode().encode("utf-16")[:-1]}, ["main.py is not plain text"]),
        ({"main.py": b"# coding: ascii\n\xe9"}, ["main.py is not valid ascii"]),
        ({"main.py": MAIN, "Main.py": b"1"}, ["main.py and Main.py"]),
        ({"main.py": MAIN, "data": b"1", "data/a": b"1"}, ["data and data/"]),
        ({"main.py": MAIN, "./main.py": b"1"}, ["two different files called main.py"]),
        ({"main.py": MAIN, "a\x1b[2Jb": b"1"}, ["a\\x1b[2Jb", "control character"]),
        ({"main.py": MAIN, "é" * 200: b"1"}, ["too long"]),
        ({"a/" * 40 + "main.py": MAIN}, ["folders deep"]),
        ({"bot.java": b"public class " + b"A" * 300 + b" {}"}, ["too long"]),
    ],
)
@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_message_names_the_cause_and_the_files(pack, files, words):
    message = refusal(pack(files))
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        (b'entry = "gone.py"', ["gone.py", "bot.toml, main.py"]),
        (b"entry = main.py", ["not valid TOML", "line 1"]),
        (b"entry = " + b"[" * 5000, ["not valid TOML"]),
        (b"entry = 3", ["entry must be a name in quotes"]),
        (b'entyr = "main.py"', ["not entyr"]),
        (b'entry = "main.py"\nENTRY = "a.py"', ["twice"]),
        (b'entry = "../main.py"', ["outside"]),
        (b'entry = "bot.toml"', ["not a source file"]),
        (b'build = "make"', ['build = "project"']),
        (b'language = "go"', ["go", "python, cpp, rust, javascript, java"]),
        (b'language = "rust"', ["No Rust source file", "main.py"]),
        (b'entry = "main.py"\nlanguage = "rust"', ["main.py is Python"]),
        (b"#" * 20_000, ["over 16 KiB"]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_wrong_bot_toml_is_explained(manifest, words):
    message = refusal(zipped({"bot.toml": manifest, "main.py": MAIN}))
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("bot.py", b"", "bot.py is empty"),
        ("bot.ipynb", b"{}", "bot.ipynb is neither a source file nor an archive"),
        ("bot.zip", b"<html>Sign in</html>", "named like an archive"),
        ("bot.zip", b"Rar!\x1a\x07\x00", "RAR"),
        ("bot.tar.xz", tarred({"main.py": MAIN}, "w:xz"), "xz"),
        ("bot.tar.bz2", tarred({"main.py": MAIN}, "w:bz2"), "bzip2"),
        ("bot.zip", zipped({"main.py": MAIN}, zipfile.ZIP_BZIP2), "unusual method"),
        ("bot.zip", zipped({"main.py": MAIN})[:-30], "damaged"),
        ("bot.tar.gz", tarred({"main.py": MAIN})[:-6], "damaged"),
        ("main.py.gz", gzip.compress(MAIN), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_usable_file_is_named_for_what_it_is(name, data, words):
    assert words in refusal(data, name)


def test_a_zip_with_a_password_says_so():
    data = bytearray(zipped({"main.py": MAIN}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    assert "password" in refusal(bytes(data))


@pytest.mark.parametrize(
    "name", ["../a", "a/../../b", "/tmp/a", "..\\a", "C:\\a", "\\\\host\\a", ".git/../../a"]
)
@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_path_that_leaves_the_folder_is_refused(pack, name):
    assert "outside the bot's folder" in refusal(pack({"main.py": MAIN, name: b"1"}))


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE])
def test_a_tar_may_hold_only_ordinary_files(kind):
    assert "only ordinary files" in refusal(
        tarred({"main.py": MAIN}, extra=[tar_entry("a", kind, "main.py")])
    )


def test_a_link_in_a_zip_is_refused():
    link = zipfile.ZipInfo("weights")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "weights is a link" in refusal(zipped({"main.py": MAIN, link: b"../secret"}))


@pytest.mark.parametrize("make", [lambda path: path.symlink_to(path.parent), os.mkfifo])
def test_a_folder_is_held_to_the_same_rule(tmp_path, make):
    make(written({"main.py": MAIN}, tmp_path) / "odd")
    with pytest.raises(IntakeError, match=r"odd is .* only ordinary files"):
        from_path(tmp_path)


def test_a_missing_path_is_explained(tmp_path):
    with pytest.raises(IntakeError, match=r"gone\.py cannot be read: No such file"):
        from_path(tmp_path / "gone.py")


def test_the_file_limit_is_exact():
    files = {"main.py": MAIN} | {f"data/{number}": b"" for number in range(MAX_FILES - 1)}
    assert len(upload(zipped(files)).files) == MAX_FILES
    assert "2,001 files, 1,999 of them in data/" in refusal(zipped(files | {"one more": b""}))


def test_the_unpacked_limit_is_exact():
    files = {"main.py": MAIN, "big": bytes(MAX_UNPACKED_BYTES - len(MAIN))}
    assert upload(zipped(files)).files == files
    assert "The largest is big" in refusal(zipped(files | {"one more": b"1"}))


def test_an_endless_upload_is_read_only_as_far_as_the_limit():
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            return b"#" * size

    stream = Endless()
    with pytest.raises(IntakeError, match="over 20 MiB"):
        from_upload("main.py", stream)
    assert stream.given == MAX_UPLOAD_BYTES + 1


def tar_of_zeros(name, kind, mebibytes):
    """Concatenated gzip streams are one stream, so this is quick to make."""
    return gzip.compress(tar_entry(name, kind, size=mebibytes * MIB).tobuf()) + ZEROS * (mebibytes + 1)


def tar_with_header(body):
    """Some versions of `tarfile` take quadratic time over these."""
    header = tar_entry("pax", tarfile.XHDTYPE, size=len(body)).tobuf()
    return gzip.compress(header + body.ljust(-(-len(body) // 512) * 512, b"\0")) + tarred({"main.py": MAIN})


def zip_that_understates_its_size():
    data = bytearray(zipped({"main.py": bytes(64 * MIB)}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    return bytes(data)


def zip_of_many_entries():
    data = zipped({"a": b""})
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    directory, ending = data[start:end] * 100_000, bytearray(data[end:])
    struct.pack_into("<I", ending, 12, len(directory))
    return data[:start] + directory + ending


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: tar_of_zeros("big", tarfile.REGTYPE, 150), "more than 100 MiB"),
        (lambda: tar_of_zeros("big", tarfile.REGTYPE, 4000), "more than 100 MiB"),
        (lambda: tar_of_zeros(".git/big", tarfile.REGTYPE, 4000), "more than 100 MiB"),
        (lambda: tar_of_zeros("name", tarfile.GNUTYPE_LONGNAME, 200), "header is too long"),
        (lambda: tar_of_zeros("pax", tarfile.XHDTYPE, 200), "header is too long"),
        (lambda: tar_with_header(b"1" * 60_000), "damaged"),
        (lambda: tar_with_header(b"2 " * 30_000 + b"="), "damaged"),
        (zip_that_understates_its_size, "damaged"),
        (zip_of_many_entries, "more than 50,000"),
    ],
)
def test_an_archive_that_expands_is_refused_quickly_and_in_little_memory(make, words):
    data = make()
    tracemalloc.start()
    try:
        started = time.process_time()
        message = refusal(data)
        spent, (_, peak) = time.process_time() - started, tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert words in message
    assert peak < 16 * MIB
    assert spent < 3
