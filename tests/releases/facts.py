"""What must be the same in a stored site for ever. Later releases may add keys, but change none."""

import json
from hashlib import sha256

from arena.accounts.models import Membership, SchoolClass, User
from arena.ladders.models import Rating
from arena.live.models import LiveMatch
from arena.matches.models import Match, SeatLog
from arena.matches.records import record_of, with_moves
from arena.submissions.models import Submission
from arena.tournaments.models import Tournament
from arena.tournaments.standings import standings


def of_the_site():
    """Each fact is a line of text, so that a difference is easy to read."""
    finished = with_moves(Match.objects.filter(status="finished")).order_by("pk")
    return {
        "accounts": list(User.objects.order_by("pk").values_list("username", flat=True)),
        "submissions": [
            f"{each.pk} {each.owner.username}/{each.bot.name} {each.status} {each.source.bundle().hash}"
            for each in Submission.objects.order_by("pk")
        ],
        "matches": [f"{match.pk} {match.game} {_digest(_play(record_of(match)))}" for match in finished],
        "logs": [f"{log.pk} {_digest(log.text)}" for log in SeatLog.objects.order_by("pk")],
        "ratings": [
            f"{each.ladder.slug} {each.submission_id} {each.mu:.6f} {each.sigma:.6f} {each.matches}"
            for each in Rating.objects.order_by("pk")
        ],
        "tournaments": [
            f"{each.pk} {each.status} {row.rank} {row.entrant.submission_id}"
            for each in Tournament.objects.order_by("pk")
            for row in standings(each)
        ],
        "teams": [
            f"{each.team.username}: {each.person.username}" for each in Membership.objects.order_by("pk")
        ],
        "senders": [
            f"{each.pk} {each.sent_by.username}"
            for each in Submission.objects.filter(owner__is_team=True).order_by("pk")
        ],
        "classes": [
            f"{each.name}: {student.username}"
            for each in SchoolClass.objects.order_by("pk")
            for student in each.students.order_by("pk")
        ],
        "live": [
            f"{each.pk} {each.status} {each.match_id} {_digest([each.seed, [m['move'] for m in each.moves]])}"
            for each in LiveMatch.objects.order_by("pk")
        ],
    }


def _play(record):
    seats = [[seat[key] for key in ("submission", "score", "rank")] for seat in record["seats"]]
    moves = [[move[key] for key in ("seat", "move", "by", "cpu_us")] for move in record["moves"]]
    return [record["seed"], record["rules"], record["components"], seats, moves]


def _digest(value):
    return sha256(json.dumps(value).encode()).hexdigest()[:16]
