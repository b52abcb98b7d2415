"""What to call the bots of matches that are shown together."""

from collections import defaultdict
from collections.abc import Iterable

from arena.matches.models import Seat
from arena.naming import told_apart
from arena.submissions.models import Submission


def seat_names(seats: Iterable[Seat]) -> dict[int, str]:
    """A name for each submission, by its id. The seats come with submissions, bots and owners fetched."""
    by_game: defaultdict[str, list[Submission]] = defaultdict(list)
    for submission in {seat.submission for seat in seats if seat.submission}:
        by_game[submission.game].append(submission)
    names: dict[int, str] = {}
    for shown in by_game.values():
        labels = told_apart((each.bot.name, each.owner.username, f"v{each.version}") for each in shown)
        names.update(zip((each.pk for each in shown), labels, strict=True))
    return names


def name_among(seat: Seat, names: dict[int, str]) -> str:
    """`names` comes from `seat_names`, which has none for a person."""
    return names[seat.submission_id] if seat.submission_id else seat.name
