"""The people in the tests, and quick ways to give them bots and finished matches."""

import io
from random import Random

import pytest

from arena.accounts.models import User
from arena.matches import leases
from arena.matches.models import Match
from arena.matches.workers import WorkerProcess
from arena.runner import Runner
from arena.runner.record import ranks_after_faults
from arena.sandbox import choose_confinement
from arena.submissions import uploads
from arena.submissions.models import Submission
from tests.house_copies import add_house_bots
from tests.runner.scripted import source

GAME = "kyoto-protocol"
PASSWORD = "correct horse battery"


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner", password=PASSWORD)


@pytest.fixture
def rival(db):
    return User.objects.create_user("rival", password=PASSWORD)


@pytest.fixture
def staff(db):
    return User.objects.create_user("staff", password=PASSWORD, is_staff=True)


@pytest.fixture
def house_bots(db):
    add_house_bots()


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    """What a Celery process plays with, here in the test's own process and transaction."""
    with Runner(tmp_path_factory.mktemp("bots"), choose_confinement()) as runner:
        yield WorkerProcess(runner, choose_confinement(), ["python"])


def upload(user, name="bot", text=None, game=GAME, sent_by=None):
    """A pending submission. By default it plays legally, and its content goes with its name."""
    content = text or f"# {name}\n{source()}"
    return uploads.submit(
        user, game, name, "main.py", io.BytesIO(content.encode()), sent_by=sent_by
    ).submission


def ready(user, name="bot", text=None, game=GAME, sent_by=None):
    submission = upload(user, name, text, game, sent_by)
    uploads.conclude(submission, Submission.Status.READY, "It passed.")
    return Submission.objects.get(pk=submission.pk)


def random_record(match, faulted=(), logs=None):
    """A true record of random moves on the match's deal, made in this process."""
    deal, rng, players = match.deal, Random(match.pk), match.seats.count()
    state = deal.engine.new(players, int(deal.seed, 16), deal.rules, deal.component_set)
    moves = []
    while (seat := state.seat) is not None:
        by = "passive" if seat in faulted else "forced" if len(state.legal()) == 1 else "bot"
        move = state.passive() if seat in faulted else rng.choice(state.legal())
        moves.append({"seat": seat, "move": move, "by": by, "cpu_us": 100 * (by == "bot")})
        state.apply(move)
    scores, ranks = state.result()
    ranks = ranks_after_faults(ranks, [seat in faulted for seat in range(players)])
    fault = {"kind": "start", "turn": None, "message": "The bot did not start."}
    seats = [
        {
            "score": scores[seat],
            "rank": ranks[seat],
            "fault": fault if seat in faulted else None,
            "log": (logs or {}).get(seat, ""),
        }
        for seat in range(players)
    ]
    return {"seats": seats, "moves": moves}


def finish_next(make_record=random_record, **options):
    """Claims the next queued match and finishes it without running its bots. None if there is none."""
    attempt = leases.claim(["python"])
    if attempt is None:
        return None
    assert leases.finish(attempt, make_record(Match.objects.get(pk=attempt.match_id), **options))
    return Match.objects.get(pk=attempt.match_id)
