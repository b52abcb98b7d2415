"""A bot that breaks a rule is told which, in every language. Each case really runs in the sandbox."""

import io
import socket

import pytest

from arena.intake import LANGUAGES, Bundle
from arena.runner import Entrant, Runner
from arena.runner.excerpt import excerpt
from arena.sandbox import Confinement
from arena.submissions import uploads
from arena.trials.validation import validate_submissions
from botyard.authoring.results import Results
from tests.cast import GAME
from tests.runner.installed import NEEDS
from tests.runner.scripted import deal, house, scripted

WRITE, PROCESS, NETWORK = "cannot write files", "cannot start processes", "cannot use the network"
RUN, STACK, PROTOCOL = "the entry file must call", "recurse less deeply", '{"ready": true}'
TAKEN, MISSING = "is taken by", "has only the files in its upload"

# Each makes a whole program of a statement. Where a language prints traces, that is on line 2.
PROGRAMS = {
    "python": "import os\n%s\n",
    "javascript": "const fs = require('fs');\n%s\n",
    "java": "class Main { static int f() { return f() + 1; } public static void main(String[] a) "
    "throws Exception {\n%s\n} }",
    "rust": "#![allow(warnings)] fn main() {\n%s\n}",
    "cpp": "#include <stdio.h>\n#include <sys/socket.h>\nint main(int count, char**) { %s }",
}
CASES = [
    ("python", "import logging; logging.basicConfig(filename='notes.txt')", WRITE),
    ("python", "os.makedirs('notes')", WRITE),
    ("python", "import tempfile; tempfile.mkstemp()", WRITE),
    ("python", "import concurrent.futures as c; c.ProcessPoolExecutor(2)", PROCESS),
    ("python", "import subprocess; subprocess.run(['./solver'])", PROCESS),
    ("python", "import urllib.request as u; u.urlopen('http://127.0.0.1:PORT')", NETWORK),
    ("python", "import torch", "the standard library, numpy, orjson"),
    ("python", "f = lambda: f(); f()", STACK),
    ("python", "import resource as r; r.setrlimit(r.RLIMIT_STACK, (2**28, 2**28))", STACK),
    ("python", "open('weights.bin')", MISSING),
    ("python", "open('/dev/stdin')", "standard streams"),
    ("python", "os.nice(1)", "refused a system call"),
    ("python", "width = int(input())", PROTOCOL),
    ("javascript", "fs.appendFileSync('notes.txt', 'x');", WRITE),
    ("javascript", "require('child_process').execSync('./solver');", PROCESS),
    ("javascript", "(async () => { await fs.promises.writeFile('notes.txt', 'x'); })();", WRITE),
    ("javascript", "require('lodash');", "Node's built-in modules"),
    ("javascript", "require('./absent');", MISSING),
    ("javascript", "(function f() { f(); })();", STACK),
    ("java", 'new java.util.logging.FileHandler("notes.txt");', WRITE),
    ("java", 'new ProcessBuilder("./solver").start();', PROCESS),
    ("java", 'new java.net.Socket("127.0.0.1", PORT);', NETWORK),
    ("rust", 'std::fs::File::create("notes.txt").unwrap();', WRITE),
    ("rust", 'std::process::Command::new("./solver").output().unwrap();', PROCESS),
    ("rust", 'std::net::TcpStream::connect("127.0.0.1:PORT").unwrap();', NETWORK),
]
WITHOUT_A_TRACE = [
    ("python", "def agent(observation): pass", RUN),
    ("python", "from bots.kit import run\ndef main(): input(); run(print)", RUN),
    ("python", "import sys; [line for line in sys.stdin]", PROTOCOL),
    ("python", "input(); print('ready')", PROTOCOL),
    ("javascript", "module.exports = (turn) => turn.legal[0];", RUN),
    ("javascript", "import os from 'os';", "rename a file that differs"),
    ("javascript", "fetch('http://127.0.0.1:PORT');", NETWORK),
    ("java", "new com.google.gson.Gson();", "Java's standard library"),
    ("java", "f();", STACK),
    ("rust", "use serde::Serialize;", "Rust's standard library"),
    ("rust", 'fn f(n: &u8) { let m = *n; f(&m); println!("{n:p}") } f(&0);', STACK),
    ("cpp", 'fprintf(fopen("notes.txt", "w"), "%d", count);', WRITE),
    ("cpp", 'return fgetc(popen("./solver", "r"));', PROCESS),
    ("cpp", "volatile char board[1 << 26]; board[count] = 1; return board[1];", STACK),
    ("cpp", "\n#include <absent/json.hpp>\n", "C++ standard library"),
    ("cpp", "return socket(AF_INET, SOCK_STREAM, 0) < 0;", NETWORK),
    ("cpp", "", RUN),
]


def in_each_language(cases):
    marked = [pytest.param(*case, marks=NEEDS[case[0]]) for case in cases]
    return pytest.mark.parametrize(("language", "statement", "rule"), marked)


@pytest.fixture(scope="module")
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield str(server.getsockname()[1])


def seat_of(runner, files, language="python", **clock):
    bundle = Bundle({name: text.encode() for name, text in files.items()}, next(iter(files)), language)
    return runner.play(deal(**clock), [Entrant.of("bot", bundle), house()])["seats"][0]


def told(runner, language, statement, rule, **clock):
    """The excerpt, after checking all that holds for any advice."""
    entry, title = LANGUAGES[language].entry, LANGUAGES[language].title
    seat = seat_of(runner, {entry: PROGRAMS[language] % statement}, language, **clock)
    lines = excerpt(seat["log"])
    assert rule in lines[-1], seat["log"]
    assert any(f"The entry file is {entry}" in line and line.endswith(f"as {title}.") for line in lines)
    assert (PROTOCOL in "".join(lines)) == (rule == PROTOCOL)
    assert seat["fault"]["kind"] == "start"
    assert entry not in seat["fault"]["message"]
    assert rule not in seat["fault"]["message"]
    return lines


@in_each_language(CASES)
def test_a_crash_names_the_rule_and_the_authors_own_line(runner, port, language, statement, rule):
    statement = statement.replace("PORT", port)
    lines = told(runner, language, statement, rule)
    assert lines[-2].endswith(f"It stopped at {LANGUAGES[language].entry}, line 2: {statement}")


@in_each_language(WITHOUT_A_TRACE)
def test_the_rule_is_named_even_where_no_trace_shows_it(runner, port, language, statement, rule):
    clock = {"start_ms": 1500} if rule == PROTOCOL else {}  # Only these wait until their time is up.
    told(runner, language, statement.replace("PORT", port), rule, **clock)


@pytest.mark.parametrize("name", ["engines", "bots", "random"])
def test_a_module_name_that_is_taken_is_named_with_the_file_to_rename(runner, name):
    main = f"from bots.kit import run\nfrom {name} import best, Random\nrun(best)"
    seat = seat_of(runner, {"main.py": main, f"{name}.py": "def best(turn): return turn.legal[0]"})
    assert f"{name} {TAKEN}" in seat["log"]
    assert f"rename your file {name}.py" in seat["log"]


def test_another_possible_entry_file_is_offered(runner):
    seat = seat_of(runner, {"main.py": "pass", "src/main.cpp": "", "node_modules/a/index.js": ""})
    assert "also has src/main.cpp. To choose another" in seat["log"]
    assert 'bot.toml: entry = "src/main.cpp"' in seat["log"]


def test_a_later_crash_gets_advice_from_its_own_turn_alone(runner):
    earlier = "print('Permission denied')"
    seats = runner.play(
        deal(), [scripted(start=earlier, turn="1 / 0"), scripted(turn="if asked == 2: open('a', 'w')")]
    )["seats"]
    assert [seat["fault"]["kind"] for seat in seats] == ["crash", "crash"]
    assert seats[0]["log"].endswith(": 1 / 0\n")
    assert WRITE in excerpt(seats[1]["log"])[-1]


def test_the_advice_reaches_the_validation_log_and_not_the_public_verdict(worker, house_bots, owner):
    upload = io.BytesIO(b"open('PRIVATE.txt', 'w')")
    submission = uploads.submit(owner, GAME, "bot", "main.py", upload).submission
    validate_submissions()
    assert worker.play_next()
    validate_submissions()
    submission.refresh_from_db()
    assert (submission.status, WRITE in submission.log) == ("rejected", True)
    assert not any(word in submission.message for word in ("PRIVATE", "main.py", WRITE))


def test_the_summary_of_play_and_compare_has_the_advice(runner):
    record = runner.play(deal(), [scripted(start="import torch"), house()])
    for number, seat in enumerate(record["seats"]):
        seat["entrant"] = number
    results = Results(["mine", "random"])
    results.add(record)
    assert "Bots can import only" in results.faults()[0]


def test_a_slow_start_is_not_blamed_on_the_protocol(runner):
    seat = runner.play(deal(start_ms=100), [scripted(start="burn(30)"), house()])["seats"][0]
    assert seat["log"].endswith("which was run as Python.\n")


def test_an_unconfined_bot_is_not_told_of_the_sandboxs_rules(tmp_path):
    with Runner(tmp_path, Confinement.NONE) as runner:
        log = seat_of(runner, {"main.py": "raise OSError(13, 'Permission denied')"})["log"]
    assert log.endswith("line 1: raise OSError(13, 'Permission denied')\n")


@pytest.mark.parametrize(
    ("language", "statement", "error"),
    [
        ("python", "import json; json.loads('[' * 9999)", 'File "main.py", line 2'),
        pytest.param("javascript", "require('lodash');", "find module 'lodash'", marks=NEEDS["javascript"]),
        pytest.param(
            "javascript",
            "require('child_process').execSync('a');",
            "Error: spawnSync",
            marks=NEEDS["javascript"],
        ),
        pytest.param("java", "f();", "StackOverflowError", marks=NEEDS["java"]),
    ],
)
def test_a_long_trace_does_not_push_the_error_out_of_the_excerpt(runner, language, statement, error):
    seat = seat_of(runner, {LANGUAGES[language].entry: PROGRAMS[language] % statement}, language)
    lines = excerpt(seat["log"])
    assert error in "".join(lines)
    assert len(lines) <= 16 < len(seat["log"].splitlines())
