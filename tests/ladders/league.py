"""Drives ladders through the real queue and database, with results made up instead of played."""

from datetime import timedelta
from random import Random

from django.db.models import F
from django.utils import timezone

from arena.accounts.models import User
from arena.ladders.entries import enter
from arena.ladders.models import Ladder
from arena.ladders.ratings import DERIVED
from arena.ladders.scheduling import advance_ladders
from arena.ladders.standings import standings
from arena.matches.models import Match, MoveLog, Seat
from arena.participation import participations
from arena.runner.record import ranks_after_faults
from arena.submissions.models import Submission
from engines.game import ranks_by
from tests.cast import ready

STRENGTH = {"random": -9, "expert": 2, "strong": 9}


def play_queue(matches=None):
    """Finishes the open matches at once. Scores go by name, with luck and ties; a "crasher" faults."""
    ids = list((open_matches() if matches is None else matches).values_list("pk", flat=True))
    seats = list(Seat.objects.filter(match__in=ids).annotate(bot=F("submission__bot__name")))
    for pk in ids:
        rng, table = Random(pk), [seat for seat in seats if seat.match_id == pk]
        scores = [STRENGTH.get(seat.bot, 0) + rng.randrange(4) for seat in table]
        ranks = ranks_after_faults(ranks_by(scores), [seat.bot == "crasher" for seat in table])
        for seat, rank in zip(table, ranks, strict=True):
            seat.rank, seat.cpu_ms = rank, 5
            if seat.bot == "crasher":
                seat.fault, seat.fault_message = "crash", "The bot exited with status 1."
    results = ["rank", "cpu_ms", "fault", "fault_message"]
    Seat.objects.bulk_create(seats, update_conflicts=True, unique_fields=["pk"], update_fields=results)
    return Match.objects.filter(pk__in=ids).update(status=Match.Status.FINISHED, finished_at=timezone.now())


def add_empty_move_logs():
    """`play_queue` stores no moves, which only what reads whole records would miss."""
    made_up = Match.objects.filter(status=Match.Status.FINISHED, move_log=None)
    MoveLog.objects.bulk_create(MoveLog(match=match, moves=[], seats=[], cpu_us=[]) for match in made_up)


def play_until_rest():
    for _ in range(200):
        if not advance_ladders() | bool(play_queue()):
            return
    raise AssertionError("the ladders never came to rest")


def entered(ladder, *names):
    """A ready submission for each name, each of an owner of its own."""
    submissions = [ready(User.objects.create(username=f"owner-{name}"), name) for name in names]
    for submission in submissions:
        enter(ladder, submission.bot)
    return submissions


def board(ladder):
    """Ratings by bot's name, in rank order."""
    return {row.rating.submission.bot.name: row.rating for row in standings(ladder, limit=None).rows}


def sidelined(owner):
    """The entries that the owner is warned about."""
    return [part.place for part in participations(owner.bots.all()) if part.needs_attention]


def numbers(ladder):
    """All that rating wrote."""
    return (
        list(ladder.ratings.order_by("pk").values_list(*DERIVED)),
        list(ladder.matches.order_by("pk").values_list("order", "changes")),
    )


def open_matches():
    return Match.objects.filter(status__in=Match.OPEN)


def pass_deadline(ladder):
    """Moves everything so far a minute into the past, with the deadline just after it."""
    minute = timedelta(minutes=1)
    Submission.objects.update(received_at=F("received_at") - minute, chosen_at=F("chosen_at") - minute)
    ladder.entries.update(chosen_at=F("chosen_at") - minute)
    Ladder.objects.filter(pk=ladder.pk).update(closes_at=timezone.now() - minute)
    ladder.refresh_from_db()
