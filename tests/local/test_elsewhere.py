"""The author's commands with neither Linux's own facilities nor the site's packages. See elsewhere.py."""

import json

import pytest

from arena.accounts import tokens
from arena.trials.validation import validate_submissions
from tests.cast import GAME, finish_next
from tests.local.commands import elsewhere
from tests.programs import needs
from tests.runner.scripted import source
from tests.stack import PATIENCE_SECONDS, wait_for

LOOKS_ABOUT = "print(sys.platform, hasattr(os, 'pidfd_open')); open('/proc/self/stat')"
TINY_CPP = '#include <cstdio>\nint main() { puts("{\\"ready\\": true}"); fputs("built", stderr); }\n'


@pytest.fixture
def run(tmp_path):
    def run(*words, status=0):
        with elsewhere(*words, cwd=tmp_path) as command:
            output, errors = command.communicate(timeout=PATIENCE_SECONDS)
        assert command.returncode == status, errors
        return errors if status else output

    return run


def test_a_starter_is_written_played_compared_and_reproduced(run, tmp_path):
    run("new", GAME, "mine")
    records = run("play", GAME, "mine", "greedy", "--matches=2", "--jobs=2", "--no-sandbox", "--json")
    assert [seat["fault"] for line in records.splitlines() for seat in json.loads(line)["seats"]] == [
        None
    ] * 4
    (tmp_path / "played.jsonl").write_text(records)
    assert "no difference" in run("reproduce", "played.jsonl", "mine", "--no-sandbox")
    answer = run(
        "compare", GAME, "mine", "greedy", "--players=2", "--max-matches=3", "--no-sandbox", "--json"
    )
    assert (json.loads(answer)["matches"], json.loads(answer)["new"]["faults"]) == (3, 0)
    assert '"legal":' in run("export", "played.jsonl", "--rows")


def test_the_clock_still_stops_a_bot_that_spins_or_sleeps(run, tmp_path):
    bots = {"spins.py": "burn(30)", "sleeps.py": "time.sleep(30)", "looks.py": LOOKS_ABOUT}
    for name, statement in bots.items():
        (tmp_path / name).write_text(source(turn=statement))
    record = run("play", GAME, *bots, "--bank-ms=500", "--no-sandbox", "--json", "--replay=match.html")
    spins, sleeps, looks = json.loads(record)["seats"]
    assert (spins["fault"]["kind"], sleeps["fault"]["kind"]) == ("timeout", "timeout")
    assert "darwin False" in looks["log"], "the pretence must reach the launcher"
    assert "FileNotFoundError" in looks["log"]


@needs("g++")
def test_a_bot_is_compiled_and_run(run, tmp_path):
    (tmp_path / "main.cpp").write_text(TINY_CPP)
    seat = json.loads(run("play", GAME, "main.cpp", "random", "--no-sandbox", "--json"))["seats"][0]
    assert "built" in seat["log"]


def test_without_the_flag_nothing_is_run_and_the_message_gives_it(run):
    assert "pass --no-sandbox" in run("play", GAME, "random", "random", status=1)


def test_a_bot_is_submitted(live_server, house_bots, owner, tmp_path):
    (tmp_path / "mine.py").write_text(source())
    site = ["--site", live_server.url, "--token", tokens.issue(owner)]
    with elsewhere("submit", GAME, tmp_path / "mine.py", *site) as command:

        def ended():
            validate_submissions()
            finish_next()
            return command.poll() is not None

        wait_for(ended)
        assert command.stdout.read().startswith("mine v1 is ready."), command.stderr.read()
