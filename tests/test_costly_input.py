"""Small files that would cost a parser much memory or time. Those for archives are in tests/intake."""

import time
import tracemalloc
from contextlib import contextmanager

import pytest

from arena.runner.log import Log
from arena.runner.reader import Reader, is_move_for
from botyard.authoring.records import MAX_RECORD_LENGTH, read_records
from botyard.errors import CommandError
from engines import GAMES, ComponentError
from engines.toml import MAX_KEY_PARTS, read_toml
from tests.api.calls import call
from tests.api.calls import refusal as api_refusal
from tests.cast import GAME
from tests.intake.packing import MAIN, refusal, zipped

LONG_KEY = "more than 32 dotted parts"
# Each makes a file of about `size` characters.
TOML = {
    "dotted key": (lambda size: "a." * (size // 2) + "a = 1", LONG_KEY),
    "spaced and quoted key": (lambda size: "'a' . \"\\u00e9\"\t." * (size // 16) + "a = 1", LONG_KEY),
    "table header": (lambda size: "[" + "a." * (size // 2) + "a]", LONG_KEY),
    "array header": (lambda size: "[[" + "a." * (size // 2) + "a]]", LONG_KEY),
    "key in an inline table": (lambda size: "x = {" + "a." * (size // 2) + "a = 1}", LONG_KEY),
    "nested lists": (lambda size: "x = " + "[" * (size // 2), "too deeply"),
    "nested tables": (lambda size: "x = " + "{a=" * (size // 3), "too deeply"),
    "decimal": (lambda size: "x = " + "9" * size, "too long"),
    "hexadecimal": (lambda size: "x = 0x" + "f" * size, "too long"),
    "open fence": (lambda size: "```" + "a" * size, "not valid TOML"),
}
JSON = {
    "nested lists": "[" * 200_000,
    "nested objects": '{"a":' * 40_000,
    "long number": "9" * 200_000,
}


@contextmanager
def cheaply(mebibytes=16):
    tracemalloc.start()
    try:
        started = time.process_time()
        yield
        spent, (_, peak) = time.process_time() - started, tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < mebibytes << 20
    assert spent < 2


@pytest.mark.parametrize(("make", "words"), TOML.values(), ids=TOML)
def test_costly_toml_is_refused_as_a_bot_toml_and_as_a_component_file(make, words):
    archive = zipped({"bot.toml": make(16_000).encode(), "main.py": MAIN})
    with cheaply():
        assert words in refusal(archive)
        with pytest.raises(ComponentError, match=words):
            GAMES[GAME].read_components(make(40_000).encode())


def test_a_component_file_of_very_many_tables_is_refused():
    content = "".join(f"[t{number}{'.a' * 20}]\n" for number in range(5_000)).encode()
    with cheaply(), pytest.raises(ComponentError, match="too many tables"):
        GAMES[GAME].read_components(content)


def test_the_longest_key_and_a_row_of_dots_in_a_comment_are_read():
    assert "a" in read_toml(f"# Coal {'.' * 80} 25\n{'.'.join('a' * MAX_KEY_PARTS)} = 1")


@pytest.mark.parametrize(
    "entrants",
    [*JSON.values(), f"[{'[],' * 80_000}1]", f"[{'1,' * 500_000}1]"],
    ids=[*JSON, "many wrong items", "a megabyte"],
)
def test_a_costly_request_body_is_refused(staff, entrants):
    def send(body):
        return api_refusal(call("post", "tournaments", staff, data=body, content_type="application/json"))

    send("{}")  # The first request imports the routes.
    with cheaply():
        assert send(f'{{"name": "Cup", "game": "{GAME}", "entrants": {entrants}}}')[0] == 400


@pytest.mark.parametrize("line", JSON.values(), ids=JSON)
def test_a_costly_record_is_refused(tmp_path, line):
    (tmp_path / "record.json").write_text(line)
    with cheaply(), pytest.raises(CommandError, match="is not JSON"):
        next(read_records(tmp_path / "record.json"))


@pytest.mark.parametrize("start", [b"", b"{\n"])
def test_an_overlong_record_is_read_only_as_far_as_the_limit(tmp_path, start):
    with (tmp_path / "record.json").open("wb") as file:
        file.write(start + b"[[],[]")
        file.truncate(20 * MAX_RECORD_LENGTH)
    with cheaply(32), pytest.raises(CommandError, match="over 8 MiB"):
        next(read_records(tmp_path / "record.json"))


@pytest.mark.parametrize("move", JSON.values(), ids=JSON)
def test_a_costly_line_from_a_bot_is_not_taken_for_a_reply(move):
    with cheaply():
        assert Reader(Log()).feed(f'{{"turn": 0, "move": {move}}}\n'.encode(), is_move_for(0)) is None
