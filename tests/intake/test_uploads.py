"""What people really send, and what it becomes."""

import io
import os
import pickle
import shutil
import struct
import subprocess
import tarfile
import unicodedata
import zipfile
import zlib

import pytest

from arena.intake import Bundle, from_path, from_upload
from tests.intake.packing import MAIN, tar_entry, tarred, upload, written, zipped, zipped_with_raw_names

BOT = {"main.py": MAIN, "lib/search.py": b"DEPTH = 3\n", "data/modèle.bin": b"\xef\xbb\xbf\x00\r\n\xff"}
PLAIN = Bundle(BOT, "main.py", "python")


def inside(wrapper, files):
    return {wrapper + name: data for name, data in files.items()}


@pytest.mark.parametrize(
    "name", ["agent.py", "My Bot (1).PY", "C:\\bots\\é.py", "../x.py", "._a.py", ".py", "bot.py.txt", "a.py "]
)
def test_a_single_file_is_the_same_bot_under_any_name(name):
    assert (
        upload(MAIN, name)
        == upload(zipped({"x/other.py": MAIN}))
        == Bundle({"main.py": MAIN}, "main.py", "python")
    )


@pytest.mark.parametrize(
    ("name", "source", "entry", "language"),
    [
        ("bot.CC", b"int main() {}", "main.cpp", "cpp"),
        ("my bot.rs", b"fn main() {}", "main.rs", "rust"),
        ("index.js", b"1", "main.js", "javascript"),
        ("index.mjs", b"1", "main.mjs", "javascript"),
        ("x.java", b"class Any {}", "Main.java", "java"),
        (
            "Bot (1).java",
            b"/* public class No */ class A { public class B {} } public class Bot {}",
            "Bot.java",
            "java",
        ),
        ("bot", b"#!/usr/bin/env python3\n", "main.py", "python"),
    ],
)
def test_a_single_file_gets_the_name_that_its_language_needs(name, source, entry, language):
    assert upload(source, name) == Bundle({entry: source}, entry, language)


def test_a_folder_compressed_in_the_finder():
    files = inside("My Bot/", {unicodedata.normalize("NFD", name): data for name, data in BOT.items()})
    litter = {
        "My Bot/": b"",
        "My Bot/.DS_Store": b"x",
        "My Bot/Icon\r": b"",
        "__MACOSX/My Bot/._main.py": b"\0",
    }
    assert upload(zipped_with_raw_names(files | litter, "utf-8")) == PLAIN


def test_a_folder_compressed_by_powershell():
    files = BOT | {
        "main.py": MAIN.replace(b"\n", b"\r\n").decode().encode("utf-16"),
        "lib/": b"",
        "Thumbs.db": b"x",
    }
    files = {name.replace("/", "\\"): data for name, data in inside("bot/", files).items()}
    assert upload(zipped_with_raw_names(files, "cp850"), "BOT.ZIP") == PLAIN


def test_a_name_in_a_local_code_page_is_taken_from_its_unicode_field():
    info, name = zipfile.ZipInfo("????.bin"), "веса.bin".encode()
    info.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"????.bin")) + name
    assert "веса.bin" in upload(zipped({"main.py": MAIN, info: b"1"})).files


@pytest.mark.parametrize(
    "arguments", [["-czf", "bot"], ["-czf", "-C", "bot", "."], ["-cf", "bot", "bot/main.py"]]
)
def test_a_folder_packed_by_the_real_tar(tmp_path, arguments):
    written(BOT, tmp_path / "bot")
    subprocess.run(["tar", arguments[0], "bot.tar.gz", *arguments[1:]], cwd=tmp_path, check=True)
    assert from_path(tmp_path / "bot.tar.gz") == from_path(tmp_path / "bot") == PLAIN


@pytest.mark.parametrize("environment", [".venv/", "my env/", ""])
def test_a_virtual_environment_is_dropped_with_its_links_whatever_its_name(tmp_path, environment):
    files = {"main.py": MAIN} | inside(
        environment, {"pyvenv.cfg": b"", "bin/activate": b"", "lib/a/main.py": b"1"}
    )
    link = tar_entry(f"{environment}bin/python", tarfile.SYMTYPE, "/usr/bin/python3")
    (written(files, tmp_path) / link.name).symlink_to(link.linkname)
    assert upload(tarred(files, extra=[link])) == from_path(tmp_path) == upload(MAIN, "main.py")


@pytest.mark.parametrize("form", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_long_names_are_read_from_every_kind_of_tar(form):
    files = {"main.py": MAIN, "é" * 40 + "/" + "b" * 90: b"1", "short": b"2"}
    assert upload(tarred(files, format=form, pax_headers={"comment": "as git archive writes"})).files == files


def test_litter_does_not_count_towards_the_limits():
    litter = {f".git/objects/{number}": b"" for number in range(2_500)} | {".git/pack": bytes(101 << 20)}
    assert upload(zipped(BOT | litter)) == PLAIN


def test_a_cargo_project_loses_its_build_output():
    files = {
        "Cargo.toml": b"",
        "src/main.rs": b"fn main() {}",
        "target/.rustc_info.json": b"",
        "target/a.rs": b"1",
    }
    bundle = upload(zipped(files))
    assert (bundle.entry, list(bundle.files)) == ("src/main.rs", ["Cargo.toml", "src/main.rs"])


def test_folders_that_only_sound_like_litter_are_kept():
    files = {
        "main.py": MAIN,
        "env/board.py": b"1",
        "target/a.bin": b"1",
        "build/b.bin": b"1",
        "bin/c.bin": b"1",
    }
    assert upload(zipped(files)).files == files


def test_node_modules_belong_to_javascript_bots_only():
    modules = {"node_modules/a/main.js": b"1\r\n"}
    assert upload(zipped(BOT | modules)) == PLAIN
    assert upload(zipped({"bot.js": b"1"} | modules)) == Bundle(
        {"bot.js": b"1"} | modules, "bot.js", "javascript"
    )


def test_a_readme_beside_the_wrapper_does_not_hide_the_bot():
    assert upload(zipped(inside("repo/bot/", BOT) | {"repo/README.md": b"Hello"})) == PLAIN


def test_letter_case_does_not_matter_for_the_entry_file_or_for_endings():
    files = {
        "MAIN.PY": MAIN,
        "lib/search.PY": BOT["lib/search.py"],
        "data/modèle.bin": BOT["data/modèle.bin"],
    }
    assert upload(zipped(files)) == PLAIN


def test_a_main_file_among_others_is_never_renamed_out_of_being_one():
    bundle = upload(zipped({"Main.java": b"public class Bot {}", "Helper.java": b"class Helper {}"}))
    assert upload(bundle.pack()) == bundle


def test_the_only_source_file_is_the_entry():
    assert upload(zipped({"bot.cpp": b"1", "json.hpp": b"1", "weights.bin": b"1"})).entry == "bot.cpp"


def test_the_main_file_nearest_the_top_is_the_entry():
    assert upload(zipped(BOT | {"old/main.py": b"1", "tools/main.cpp": b"1"})).entry == "main.py"


@pytest.mark.parametrize(
    "manifest",
    [
        b'entry = "src/bot.py"',
        b'entry = "src\\bot.py"\r\n',
        b'entry = ".\\\\src\\\\bot.py"',
        'entry\xa0=\xa0"src/bot.py"'.encode(),
        b'```toml\r\nentry = "src/bot.py"\r\n```\r\n',
        b"Entry = 'SRC/Bot.py '\nlanguage = 'Python'",
        'entry = "src/bot.py" # é'.encode("utf-16"),
        'entry = "src/bot.py" # é'.encode("utf-8-sig"),
        'entry = "src/bot.py" # é'.encode("cp1252"),
    ],
)
def test_bot_toml_names_the_entry(manifest):
    assert upload(zipped({"Bot.TOML": manifest, "main.py": b"1", "src/bot.py": MAIN})).entry == "src/bot.py"


def test_bot_toml_chooses_between_languages():
    assert (
        upload(zipped({"bot.toml": b'language = "C++"', "main.py": b"1", "main.cpp": b"1"})).entry
        == "main.cpp"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_source_becomes_utf8_with_lf(encoding, newline):
    text = 'NAME = "café €"\nprint(NAME)\n'
    assert upload(text.replace("\n", newline).encode(encoding), "a.py").files == {"main.py": text.encode()}


@pytest.mark.parametrize(
    "line", ["é", "# бот играет", "s = '♠♥♦♣ 🎲'", "'┌──┬──┐│██░░│'", "RED = '\x1b[31m'"]
)
def test_utf8_source_is_never_taken_for_another_encoding(line):
    for indent in range(24):
        source = f"{line}\n{' ' * indent}return float(self.tally)\n".encode()
        assert upload(source, "a.py").files == {"main.py": source}


@pytest.mark.parametrize("encoding", ["cp932", "gbk", "euc-jp"])
@pytest.mark.parametrize("comments", [1, 2, 40])
def test_code_with_comments_in_another_code_page_still_runs(encoding, comments):
    source = (
        "import math\n"
        + "# 重みを計算する、そして一番良い手を選ぶ。\n" * comments
        + "BEST = math.floor(7.5)\n"
    )
    names = {}
    exec(upload(source.encode(encoding), "a.py").files["main.py"], names)
    assert names["BEST"] == 7


@pytest.mark.parametrize(
    ("declared", "saved"), [("cp1251", "cp1251"), ("cp1251", "utf-16"), ("utf-8", "utf-8-sig")]
)
def test_python_source_with_a_coding_line_keeps_its_meaning(declared, saved):
    source = f"#!/usr/bin/python\r\n# -*- coding: {declared} -*-\r\nNAME = 'бот'\r\n".encode(saved)
    names = {}
    exec(upload(source, "a.py").files["main.py"], names)
    assert names["NAME"] == "бот"


def test_a_file_saved_by_notepad_under_a_utf8_coding_line_is_still_read():
    text = "# -*- coding: utf-8 -*-\nNAME = 'café'\n"
    assert upload(text.encode("cp1252"), "a.py").files["main.py"] == text.encode()


def test_a_short_windows_file_that_also_reads_cleanly_as_utf16_is_not_taken_for_it():
    files = {"main.py": MAIN, "notes.py": "\n# café\n".encode("cp1252")}
    assert upload(zipped(files)).files["notes.py"] == "\n# café\n".encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
def test_source_may_hold_the_escape_character(encoding):
    text = 'RED = "\x1b[31m"  # café\n'
    assert upload(text.encode(encoding), "a.py").files["main.py"] == text.encode()


def test_data_stays_byte_for_byte_even_when_it_is_text():
    data = dict.fromkeys(("book.csv", "notes.txt", "model.json", "tool.js"), b"\xef\xbb\xbfa,b\r\n\xe9")
    assert upload(zipped({"main.py": MAIN} | data)).files == {"main.py": MAIN} | data


def test_a_stream_that_gives_a_little_at_a_time_is_read_to_its_end():
    class Trickle(io.BytesIO):
        def read(self, size=-1):
            return super().read(min(size, 7))

    assert from_upload("bot.zip", Trickle(zipped(BOT))) == PLAIN


def test_the_hash_of_a_bundle_never_changes():
    """Submissions are stored under it."""
    assert (
        Bundle({"main.py": b"pass\n"}, "main.py", "python").hash
        == "26f23e70a8a2f74a0f176bb3385da36d1997e7735cbbc30953d39d59bd909694"
    )


def test_a_bundle_can_be_sent_to_another_process_but_not_changed():
    assert pickle.loads(pickle.dumps(PLAIN)) == PLAIN
    with pytest.raises(TypeError):
        PLAIN.files["main.py"] = b""


def test_written_files_are_readable_by_the_user_that_bots_run_as(tmp_path):
    umask = os.umask(0o077)
    try:
        PLAIN.write_to(tmp_path / "bot")
    finally:
        os.umask(umask)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")} == {0o755, 0o644}


def test_the_download_opens_in_an_ordinary_unzipper(tmp_path):
    (tmp_path / "bot.zip").write_bytes(PLAIN.pack())
    shutil.unpack_archive(tmp_path / "bot.zip", tmp_path / "bot")
    assert from_path(tmp_path / "bot") == PLAIN
