"""A host's trouble costs no bot anything, and blocks no match."""

import shutil

import pytest

from arena.matches import leases
from arena.matches.models import FailedAttempt, Match, Worker
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from arena.matches.workers import WorkerProcess
from arena.runner import Runner
from arena.sandbox import choose_confinement
from engines import GAMES
from tests.cast import GAME, ready


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "bots"


@pytest.fixture
def process(workspace):
    with Runner(workspace, choose_confinement()) as runner:
        yield WorkerProcess(runner, choose_confinement(), ["python"])


def queue(*lineup):
    return queue_deal(default_terms(GAMES[GAME]), lineup, "test", rotate=False)[0]


def test_a_host_that_cannot_write_takes_no_match_until_it_can(process, workspace, owner):
    queue(ready(owner, "a"), ready(owner, "b"))
    shutil.rmtree(workspace)
    workspace.touch()
    for _ in range(2 * leases.MOST_ATTEMPTS):
        assert not process.play_next()
    process.beat()
    assert Worker.objects.get().trouble.startswith(f"Cannot write to {workspace}")
    assert Match.objects.values_list("status", "attempts").get() == ("queued", 1)
    assert not FailedAttempt.objects.exists()

    workspace.unlink()
    assert process.play_next()
    process.beat()
    assert (Match.objects.get().status, Worker.objects.get().trouble) == ("finished", "")


def test_a_match_that_a_sound_host_cannot_play_is_set_aside_and_the_next_is_played(process, workspace, owner):
    sound, spoilt = ready(owner, "a"), ready(owner, "b")
    (workspace / spoilt.source_id).mkdir()
    first, second = queue(sound, spoilt), queue(sound, sound)
    for _ in range(leases.MOST_ATTEMPTS):
        Match.objects.update(held_until=None)
        assert not process.play_next()
    assert process.play_next()
    assert dict(Match.objects.values_list("pk", "status")) == {first.pk: "failed", second.pk: "finished"}
    assert "about.json" in first.failed_attempts.last().error
    assert not first.seats.exclude(fault="").exists()
