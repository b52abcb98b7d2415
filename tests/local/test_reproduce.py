import json
import os
import pty
import sys

import pytest

from tests.local.commands import botyard, output_of
from tests.runner.scripted import KYOTO, source
from tests.stack import ROOT

ECHO = "print(line, end='')"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a record in which seat 1, `shaky`, crashed on its fourth decision."""
    folder = tmp_path_factory.mktemp("reproduce")
    (folder / "shaky.py").write_text(source(start=ECHO, turn=f"{ECHO}\nassert asked < 4, 'oops'"))
    (folder / "match.json").write_text(
        output_of("play", KYOTO.slug, "random", "shaky.py", "--seed", 3, "--json", cwd=folder)
    )
    return folder


def reproduce(folder, *words):
    return output_of("reproduce", *words, cwd=folder)


def test_a_seeded_bot_repeats_every_move(folder):
    assert reproduce(folder, "match.json", "random").startswith("Seat 0: no difference from the match in ")


@pytest.mark.parametrize("mode", [[], ["--debug"]])
def test_the_fault_happens_again_with_its_traceback(folder, mode):
    done = botyard("reproduce", "match.json", "shaky.py", *mode, cwd=folder)
    assert "In the match: crash at turn 7." in done.stdout
    assert "Now: crash at turn 7." in done.stdout
    assert "AssertionError: oops" in done.stdout + done.stderr


def test_the_inputs_are_the_very_bytes_that_the_seat_was_sent(folder):
    report = reproduce(folder, "match.json", "shaky.py", "--turn", 4, "--inputs", "inputs.jsonl")
    log = json.loads((folder / "match.json").read_text())["seats"][1]["log"]
    sent = [line.partition("] ")[2] for line in log.splitlines()[:3]]
    assert (folder / "inputs.jsonl").read_text().splitlines() == sent
    assert report.endswith(f"Its log for turn 3:\n  {sent[2]}\n")


def test_a_changed_bot_is_told_where_it_differs_and_that_the_fault_is_gone(folder):
    (folder / "mended.py").write_text(source(turn="if asked == 2: move = message['legal'][1]"))
    report = reproduce(folder, "match.json", "mended.py", "--seat", 1).splitlines()
    assert report[0] == "Seat 1: 1 of 3 moves differ from the match."
    assert report[1].startswith("  Turn 3: it plays '")
    assert report[3].startswith("Now it plays '")


def test_a_breakpoint_opens_pdb_on_the_terminal(folder):
    (folder / "curious.py").write_text(source(turn="if asked == 2: breakpoint()"))
    pid, terminal = pty.fork()
    if pid == 0:
        os.chdir(folder)
        os.execv(
            sys.executable,
            [
                sys.executable,
                ROOT / "manage.py",
                "reproduce",
                "match.json",
                "curious.py",
                "--seat=1",
                "--debug",
            ],
        )
    os.write(terminal, b"p message['turn'] * 1111\ncontinue\n")
    screen = b""
    while b"Now it plays" not in screen:
        screen += os.read(terminal, 4096)
    os.waitpid(pid, 0)
    os.close(terminal)
    assert b"3333" in screen


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_record_may_be_indented_and_saved_by_windows(folder, encoding):
    record = json.loads((folder / "match.json").read_text())
    (folder / "saved.json").write_text(json.dumps(record, indent=2), encoding, newline="\r\n")
    assert "no difference" in reproduce(folder, "saved.json", "random", "--turn", 2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record.pop("seed"), "lacks the field 'seed'"),
        (lambda record: record.pop("moves"), "has no moves"),
        (lambda record: record.update(format=2), "Upgrade"),
        (lambda record: record["moves"][0].update(move="win"), "'win' is not a legal move"),
        (lambda record: record["seats"][1].update(bot="random"), "--seat: 0 is 'random', 1 is 'random'"),
    ],
)
def test_a_record_that_cannot_be_used_is_refused_with_the_cause(folder, change, cause):
    record = json.loads((folder / "match.json").read_text())
    change(record)
    (folder / "changed.json").write_text(json.dumps(record))
    done = botyard("reproduce", "changed.json", "random", cwd=folder)
    assert (done.returncode > 0, cause in done.stderr, "Traceback" in done.stderr) == (True, True, False)
