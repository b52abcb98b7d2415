import json
import subprocess

import numpy
import pytest

from botyard.authoring import download
from tests.api.calls import call
from tests.cast import GAME
from tests.local.commands import output_of
from tests.local.servers import answering
from tests.stack import MANAGE


def test_the_database_the_api_and_a_file_give_the_same_lines(live_server, stored, export, tmp_path):
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes(subprocess.check_output([*MANAGE, "export"], stderr=subprocess.DEVNULL))
    assert saved.read_bytes() == call("get", "export").getvalue()

    served = [
        json.loads(line) for line in call("get", "export?state=true&bot=theirs").getvalue().splitlines()
    ]
    assert {row["match"] for row in served} == {stored[1]}
    assert export(saved, "--state", "--bot", "rival/theirs") == (0, served, "Exported 1 match.\n")
    assert export("--site", live_server.url, "--state", "--until", "2021-01-01")[1] == served
    here, there = tmp_path / "here.npz", tmp_path / "there.npz"
    subprocess.run([*MANAGE, "export", "--game", GAME, "--arrays", here], check=True, capture_output=True)
    export("--site", live_server.url, "--game", GAME, "--arrays", there)
    assert numpy.array_equal(numpy.load(here)["observation"], numpy.load(there)["observation"])
    assert "no ladder 'cup'" in export("--site", live_server.url, "--ladder", "cup")[2]


def test_local_records_convert_from_a_pipe():
    played = output_of("play", GAME, "greedy", "random", "--matches", 2, "--jobs", 1, "--json")
    rows = [json.loads(line) for line in output_of("export", "-", "--rows", input=played).splitlines()]
    assert [(row["match"], row["move"]) for row in rows] == [
        (number, move["move"])
        for number, line in enumerate(played.splitlines(), 1)
        for move in json.loads(line)["moves"]
    ]
    assert {row["bot"] for row in rows} == {"local/greedy", "local/random"}


def test_a_download_that_breaks_off_resumes_with_no_gap_and_no_repeat(export, monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    cut, busy, rest = (200, b'{"id":4}\n{"id":'), (429, b""), (200, b'{"id":9}\n{"end":true}\n')
    with answering(cut, busy, rest) as (url, asked):
        assert export("--site", url)[:2] == (0, [{"id": 4}, {"id": 9}])
    assert ["after=4" in path for path in asked] == [False, True, True]

    with answering(cut, busy) as (url, _):
        status, lines, said = export("--site", url)
    assert (status, lines, said.endswith("add --after 4.\n")) == (1, [{"id": 4}], True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.jsonl"], "cannot be read"),
        (["played.jsonl", "--ladder", "cup"], "--game and --bot only"),
        (["--since", "yesterday"], "write a date like"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_cause(export, words, cause):
    status, _, said = export(*words)
    assert (status, cause in said) == (2, True)
