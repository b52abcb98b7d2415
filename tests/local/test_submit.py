import json
from types import SimpleNamespace

import pytest

from arena.accounts import teams, tokens
from arena.matches.models import Seat
from arena.submissions.models import Submission
from arena.trials.validation import validate_submissions
from botyard import cli
from botyard.commands import submit as command
from tests.cast import GAME, finish_next, random_record
from tests.ladders.league import pass_deadline
from tests.local.servers import answering
from tests.runner.scripted import source
from tests.web.playing import contest


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "my bot").mkdir()
    (folder / "main.py").write_text(source())
    (folder / "weights.bin").write_bytes(bytes(range(256)) + b"\r\n--")
    (folder / ".env").write_text("left at home")
    return folder


@pytest.fixture
def submit(folder, capsys, monkeypatch):
    def submit(*words, meanwhile=lambda: None):
        monkeypatch.setattr(command, "time", SimpleNamespace(sleep=lambda _: meanwhile()))
        try:
            status = cli.main(["submit", GAME, str(folder), *words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return submit


@pytest.fixture
def site(live_server, house_bots, owner, monkeypatch):
    monkeypatch.setenv("BOTYARD_SITE", f"{live_server.url}/account/")
    monkeypatch.setenv("BOTYARD_TOKEN", f"{tokens.issue(owner)}\r\n")
    return live_server.url


def validating(make_record=random_record):
    return lambda: validate_submissions() or finish_next(make_record)


def test_a_folder_is_uploaded_and_followed_to_its_verdict(submit, site, folder):
    status, output, progress = submit(meanwhile=validating())
    submission = Submission.objects.get(owner__username="owner")
    assert (status, "no worker is running" in progress) == (0, True)
    assert output.splitlines() == [
        "my bot v1 is ready. It passed its validation match.",
        f"Submission:  {site}/submissions/{submission.pk}/",
        f"Leaderboard: {site}/ladders/{GAME}/",
    ]
    sent = {name: (folder / name).read_bytes() for name in ("main.py", "weights.bin")}
    assert dict(submission.source.bundle().files) == sent
    assert "no new bot was made" in submit("--name", "Another")[1]


def test_it_uploads_for_a_team_and_tells_a_member_who_did_not(submit, site, owner):
    assert "You are in no team." in submit("--team", "The Rooks")[2]
    team = teams.create(owner, "The Rooks")
    assert "Your teams are: The Rooks." in submit("--team", "Rooks")[2]
    assert "--team is empty" in submit("--team", "")[2]
    assert "It belongs to the team The Rooks." in submit("--team", "the rooks", "--no-wait")[1]
    assert "add --team 'The Rooks'" in submit("--no-wait")[1]
    sent = Submission.objects.filter(sent_by=owner).order_by("pk")
    assert [submission.owner for submission in sent] == [team, owner]


def test_it_says_so_if_the_files_do_not_play_or_missed_a_deadline(submit, site, folder, owner):
    cup = contest()
    assert "Cup (entered): v1 plays." in submit("--ladder", "cup", meanwhile=validating())[1]
    pass_deadline(cup)
    (folder / "weights.bin").write_bytes(b"better")
    assert "v2 came after the deadline, so it missed this competition." in submit(meanwhile=validating())[1]
    (folder / "weights.bin").write_bytes(bytes(range(256)) + b"\r\n--")
    assert submit("--name", "new")[1].startswith("my bot v1 does not play: another version")
    owner.bots.update(retired=True)
    output = submit("--name", "new")[1]
    assert output.startswith("my bot v1 does not play: the bot is retired.")
    assert not {"ready.", "Leaderboard:"} & set(output.split())


def test_a_rejection_prints_the_reason_and_the_log_and_exits_with_1(submit, site):
    def broken(match):
        seat = Seat.objects.get(match=match, entrant=0).number
        return random_record(match, [seat], {seat: "[start] No module named 'torch'\n"})

    status, output, _ = submit(meanwhile=validating(broken))
    assert status == 1
    assert output.startswith("my bot v1 is rejected. It failed its validation match at start-up")
    assert "  [start] No module named 'torch'\n" in output


def test_it_enters_a_ladder_or_else_uploads_nothing(submit, site, owner):
    cup = contest()
    status, _, error = submit("--ladder", "cpu")
    assert (status, error, owner.bots.count()) == (1, f"{site} answered 404: There is no ladder cpu.\n", 0)
    assert submit("--ladder", "cup", "--name", "Zoë", "--no-wait")[1].startswith("Zoë v1 is pending.")
    assert cup.entries.filter(bot=owner.bots.get()).exists()


def test_each_mistake_is_named(submit, site, folder, monkeypatch):
    def said(status, *words):
        done = submit(*words)
        assert done[0] == status
        return done[2]

    assert "That token is not valid" in said(1, "--token", "revoked")
    assert "1 to 40 characters" in said(1, "--name", "x" * 41)
    assert "is not a site's address" in said(2, "--site", "127.0.0.1:8000")
    (folder / "main.py").unlink()
    assert "weights.bin" in said(1)
    monkeypatch.delenv("BOTYARD_TOKEN")
    assert f"Make one at {site}/account/" in said(2)
    monkeypatch.delenv("BOTYARD_SITE")
    assert "Say which site" in said(2)


def test_the_token_follows_no_redirect(submit):
    with answering((200, b"{}")) as (other, asked), answering((302, b"", ("Location", other))) as (url, _):
        status, _, error = submit("--site", url, "--token", "secret")
    assert (status, asked, f"it redirects to {other!r}" in error) == (1, [], True)


@pytest.mark.parametrize("body", [b"<html>", b"[]", b"{}"])
def test_a_server_that_is_not_botyard_is_called_so(submit, body):
    with answering((200, body)) as (url, _):
        assert submit("--site", url, "--token", "any") == (
            1,
            "",
            f"{url} does not answer as a Botyard site does.\n",
        )


def test_it_waits_out_a_restart_but_not_for_ever(submit):
    known = {"id": 7, "bot": "my bot", "version": 1, "message": "Fine."}
    pending, ready = ((200, json.dumps(known | {"status": it}).encode()) for it in ("pending", "ready"))
    with answering(pending, pending, (502, b""), (503, b""), ready) as (url, _):
        assert submit("--site", url, "--token", "any")[1].startswith("my bot v1 is ready.")
    with answering(pending, pending, (503, b"")) as (url, _):
        status, _, error = submit("--site", url, "--token", "any")
    assert (status, error.endswith(f"Its verdict will be at {url}/submissions/7/\n")) == (1, True)
