"""Quick ways to hold a tournament, with results that a test decides."""

from arena.accounts.models import User
from arena.matches.models import Match
from arena.tournaments import lifecycle
from arena.tournaments.scheduling import advance_tournaments
from arena.tournaments.standings import standings
from tests.cast import GAME, finish_next, ready


def field(size):
    """Ready submissions b1, b2..., each with its own owner."""
    return [ready(User.objects.create(username=f"owner{n}"), f"b{n}") for n in range(1, size + 1)]


def hold(submissions, format="swiss", seats=2, **fields):
    fields = {"name": "Cup", "deals": 1, "entry": "chosen", **fields}
    ids = [submission.pk for submission in submissions]
    return lifecycle.create(lifecycle.draft(GAME, ids, format=format, seats=seats, **fields))


def newest_wins(match, crashing=()):
    """A record without moves in which later uploads finish ahead, against the seeding."""
    ids = [seat.submission_id for seat in match.seats.all()]
    merits = [0 if pk in crashing else pk for pk in ids]
    fault = {"kind": "crash", "turn": 0, "message": "It crashed."}
    seats = [
        {
            "score": merit,
            "rank": 1 + sum(other > merit for other in merits),
            "fault": None if merit else fault,
            "log": "",
        }
        for merit in merits
    ]
    return {"seats": seats, "moves": []}


def play(matches, **options):
    """So many matches, one at a time, with the scheduler's passes between them."""
    for _ in range(matches):
        advance_tournaments()
        assert finish_next(newest_wins, **options)
    advance_tournaments()


def play_out(tournament, **options):
    """Plays it to its end, and gives the bots' standings by name, the best first."""
    while advance_tournaments() | Match.objects.filter(status="queued", held_until=None).exists():
        while finish_next(newest_wins, **options):
            pass
    tournament.refresh_from_db()
    assert tournament.status == "finished"
    return {row.entrant.bot.name: row for row in standings(tournament)}
