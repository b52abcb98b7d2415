"""What staff do to a tournament. Each raises Refused, and changes nothing, if it cannot be done."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from arena.accounts import teams
from arena.accounts.models import SchoolClass, User
from arena.ladders.models import Ladder
from arena.ladders.queries import default_ladders
from arena.matches.terms import default_terms
from arena.refusals import Refused
from arena.submissions.games import require_game
from arena.submissions.house import install_house_bots
from arena.submissions.models import Bot, Submission
from arena.tournaments import entrants, play, rounds
from arena.tournaments.models import Entrant, TableMatch, Tournament
from engines import GAMES

Entry, Status = Tournament.Entry, Tournament.Status


class Draft(NamedTuple):
    """A tournament that has been checked but not saved."""

    tournament: Tournament
    entrants: list[Entrant]


def draft(
    game: str,
    submissions: Sequence[int] = (),
    bots: Sequence[Bot] = (),
    ladder: Ladder | None = None,
    **fields: Any,
) -> Draft:
    """`fields` are the Tournament's own. The ladder, by default the game's, gives the terms and the seeds.

    `submissions` are fixed now. For `bots`, the start takes the one then current.
    """
    engine = require_game(game)
    ladder = ladder or default_ladders().get(game)
    if ladder and ladder.game != game:
        raise Refused("ladder", f"{ladder} is not a ladder for {engine.title}.")
    terms = ladder.terms() if ladder else default_terms(engine)
    tournament = Tournament(ladder=ladder, **terms, **fields)
    tournament.name = " ".join(tournament.name.split())
    try:
        tournament.full_clean()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refused(field, messages[0]) from error
    _check_start(tournament.starts_at)

    count = len(submissions) + len(bots)
    if count > tournament.most_entrants:
        raise Refused("entrants", tournament.too_many)
    if tournament.entry == Entry.CHOSEN and count < 2:
        raise Refused("entrants", "Choose at least two entrants.")
    if tournament.entry == Entry.TOP and count:
        raise Refused("entrants", "Choose entrants or take the top of the ladder, but not both.")
    plan = Draft(tournament, _pinned(game, submissions) + [Entrant(bot=bot) for bot in bots])
    _check_owners(plan)
    return plan


def _owners(plan: Draft) -> list[User]:
    return list(User.objects.filter(bots__in=[entrant.bot_id for entrant in plan.entrants]))


def _check_owners(plan: Draft) -> None:
    if problem := entrants.outside_class(plan.tournament, _owners(plan)):
        raise Refused("entrants", f"{problem} Choose other bots, or add to the class.")
    if problem := teams.in_twice(plan.tournament, _owners(plan), None):
        raise Refused("entrants", f"{problem} Leave one of the two out.")


def _pinned(game: str, ids: Sequence[int]) -> list[Entrant]:
    found = Submission.objects.defer("log").in_bulk(ids)
    for pk, times in Counter(ids).items():
        if pk not in found:
            raise Refused("entrants", f"There is no submission {pk}.")
        if times > 1:
            raise Refused("entrants", f"Submission {pk} is listed more than once. List each entrant once.")
        if found[pk].game != game:
            raise Refused("entrants", f"Submission {pk} does not play {GAMES[game].title}.")
        if found[pk].status != Submission.Status.READY:
            raise Refused("entrants", f"Submission {pk} is {found[pk].status}. Only a ready one can play.")
    return [Entrant(bot_id=found[pk].bot_id, submission=found[pk]) for pk in ids]


@transaction.atomic
def create(plan: Draft) -> Tournament:
    """With no starting time it starts at once, unless it has to wait for registrations."""
    tournament = plan.tournament
    qualifying = entrants.ladder_top(tournament) if tournament.entry == Entry.TOP else []
    teams.lock_teams([*_owners(plan), *(submission.bot.owner for submission in qualifying)])
    _check_owners(plan)  # Someone may have joined a team since the draft was checked.
    tournament.save()
    for entrant in plan.entrants:
        entrant.tournament = tournament
    Entrant.objects.bulk_create(plan.entrants)
    if tournament.starts_at is None and tournament.entry != Entry.OPEN:
        start(tournament)
    return tournament


@transaction.atomic
def schedule(tournament: Tournament, starts_at: datetime | None) -> None:
    """With None, it waits for staff to start it."""
    _require(tournament, "scheduled", Status.SCHEDULED)
    _check_start(starts_at)
    tournament.update(starts_at=starts_at)


@transaction.atomic
def keep_to(tournament: Tournament, school_class: SchoolClass | None) -> None:
    """Changes the class that it is for. With None, it is for anyone."""
    _require(tournament, "given another class", Status.SCHEDULED)
    if tournament.kept_to == school_class:  # An entrant who has since left the class is no obstacle.
        return
    tournament.update(kept_to=school_class)
    if problem := entrants.outside_class(tournament, list(entrants.owners_in(tournament))):
        raise Refused("kept_to", f"{problem} First add them to the class, or withdraw their bots.")


@transaction.atomic
def start(tournament: Tournament) -> None:
    """If the field is not known yet, this only closes registration. The scheduler then starts it."""
    require_game(tournament.game)
    if not entrants.choose_filler(tournament.game, []):  # The scheduler has never run.
        install_house_bots([tournament.game])  # This locks their owner, so it precedes the tournament's lock.
    _require(tournament, "started", Status.SCHEDULED)
    now = timezone.now()
    deadline = min(now, tournament.starts_at or now)
    if (field := _fix_field_if_known(tournament, deadline)) is None:
        tournament.update(starts_at=deadline)
        return
    if len(field) < 2:
        at_fault, needed = (
            ("top", "a rank") if tournament.entry == Entry.TOP else ("entrants", "a ready upload")
        )
        raise Refused(at_fault, f"A tournament needs two entrants with {needed}, and this has {len(field)}.")
    filler = entrants.choose_filler(tournament.game, field)
    tournament.update(status=Status.RUNNING, filler=filler, started_at=now, running_since=now)
    rounds.open_play(tournament, [entrant.pk for entrant in field])


@transaction.atomic
def _fix_field_if_known(tournament: Tournament, deadline: datetime) -> list[Entrant] | None:
    if not entrants.field_is_known(tournament, deadline):
        return None
    field = entrants.fix_field(tournament, deadline)
    # The ladder is not locked, so staff may have changed it while its standings were being read.
    if entrants.ladder_obstacle(tournament):
        transaction.set_rollback(True)
        return None
    return field


@transaction.atomic
def pause(tournament: Tournament) -> None:
    """Matches that are being played finish and count. No other begins."""
    _require(tournament, "paused", Status.RUNNING)
    tournament.update(status=Status.PAUSED)
    play.hold(tournament)


@transaction.atomic
def resume(tournament: Tournament) -> None:
    _require(tournament, "resumed", Status.PAUSED)
    tournament.update(status=Status.RUNNING, running_since=timezone.now())
    play.release(tournament)


@transaction.atomic
def cancel(tournament: Tournament, note: str = "") -> None:
    """What was played stays on record, but there is no winner."""
    _require(tournament, "cancelled", Status.SCHEDULED, *Tournament.UNDER_WAY)
    play.score_ended(tournament)
    play.void(tournament.matches.filter(scoring=TableMatch.Scoring.AWAITED))
    tournament.update(status=Status.CANCELLED, note=note, ended_at=timezone.now())


ACTIONS: dict[str, Callable[[Tournament], None]] = {
    "start": start,
    "pause": pause,
    "resume": resume,
    "cancel": cancel,
}


def _require(tournament: Tournament, deed: str, *statuses: str) -> None:
    tournament.lock()
    if tournament.status not in statuses:
        raise Refused("status", f"{tournament} is {tournament.status}, so it cannot be {deed}.")


def _check_start(starts_at: datetime | None) -> None:
    if starts_at and starts_at <= timezone.now():
        raise Refused(
            "starts_at", "That starting time has passed. Check the date, AM or PM, and the time zone."
        )
    if starts_at and starts_at.year >= 3000:
        raise Refused("starts_at", "Check the year of the starting time.")
