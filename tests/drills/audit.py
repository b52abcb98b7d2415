"""What must be true of a site that has come to rest, whatever was done to it."""

from django.db import connection

from arena.ladders.models import Ladder, LadderMatch
from arena.ladders.moderation import rerate
from arena.live.models import LiveMatch
from arena.matches.models import FailedAttempt, Match, Seat
from arena.matches.records import record_of, with_moves
from arena.replay.playback import positions
from arena.submissions.models import Submission
from arena.tournaments.models import Tournament
from arena.tournaments.progress import progress

_NOTE_FINISHES = """
CREATE TABLE finishes (match_id bigint);
CREATE FUNCTION note_finish() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO finishes VALUES (NEW.id); RETURN NEW; END';
CREATE TRIGGER note_finish AFTER UPDATE ON matches_match
    FOR EACH ROW WHEN (NEW.status = 'finished') EXECUTE FUNCTION note_finish();
"""


def count_finishes():
    """Has Postgres note every write of a result, so that the audit need not take the product's word."""
    with connection.cursor() as cursor:
        cursor.execute(_NOTE_FINISHES)


def finished():
    return Match.objects.filter(status="finished").count()


def at_rest():
    return not (
        Submission.objects.filter(status="pending").exists()
        or Tournament.objects.filter(status="running").exists()
        or Ladder.objects.filter(resting=False).exists()
        or Match.objects.filter(status__in=Match.OPEN).exists()
    )


def findings():
    """What is wrong, as {claim: the cases that belie it}."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id FROM matches_match LEFT JOIN finishes ON match_id = id"
            " GROUP BY id HAVING count(match_id) <> 1 OR status <> 'finished'"
        )
        not_once = cursor.fetchall()
    matches = with_moves(Match.objects.filter(status="finished")).iterator(200)
    return {
        "every match finished exactly once": not_once,
        "every log replays to its stored result": [match.pk for match in matches if not _replays(match)],
        "every ladder match is rated": list(LadderMatch.objects.filter(changes=None)),
        "ratings equal rerate": [ladder for ladder in Ladder.objects.all() if rerate(ladder)],
        "every tournament has ended, with all its matches played": [
            event for event in Tournament.objects.all() if event.status != "finished" or progress(event).drawn
        ],
        "every submission is ready": list(Submission.objects.exclude(status="ready")),
        "no bot is blamed": list(Seat.objects.exclude(fault="").values_list("match", "fault_message")),
    }


def live_findings(person):
    """The same, for what a `people.Person` was told while playing."""
    played = {live.pk: live for live in LiveMatch.objects.all()}
    stored = {pk: record_of(live.match)["moves"] for pk, live in played.items() if live.match}
    theirs = {
        (pk, turn, move["move"])
        for pk, moves in stored.items()
        for turn, move in enumerate(moves)
        if move["by"] == "person"
    }
    return {
        "a person played, and got no error": person.errors + ["no move was made"] * (not person.made),
        "every live match that was begun has finished": [pk for pk in person.matches if pk not in stored],
        "a live match holds each move that a person sent, once, and no other": list(theirs ^ person.made),
    }


def _replays(match):
    record = record_of(match)
    *_, (state, _) = positions(record)
    scores, ranks = state.result()
    return [(seat["score"], seat["rank"]) for seat in record["seats"]] == list(
        zip(scores, ranks, strict=True)
    )


def spoilt_attempts():
    errors = list(FailedAttempt.objects.values_list("error", flat=True))
    return {"lease expired": (expired := sum("lease" in e for e in errors)), "other": len(errors) - expired}


def report(found):
    """Prints each claim, and returns the exit status."""
    for claim, cases in found.items():
        print(f"FAILED: {claim}: {len(cases)} cases, such as {cases[:5]}" if cases else f"ok: {claim}")
    return int(any(found.values()))
