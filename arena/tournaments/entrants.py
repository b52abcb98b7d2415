"""Who takes part: registering, withdrawing, and fixing the field and its seeds at the start."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from arena.accounts import classes, teams
from arena.accounts.models import User
from arena.ladders.models import Entry, Ladder, Moderation, Rating
from arena.refusals import Refused
from arena.stats.rater import MARGIN
from arena.submissions.models import Bot, Submission
from arena.tournaments import play, rounds
from arena.tournaments.models import Absentee, Entrant, Tournament
from engines.english import listed

Status = Tournament.Status

LONGEST_WAIT = timedelta(minutes=30)
"""The start waits this long at most for uploads to be validated, or to play their first ladder match."""


@transaction.atomic
def register(tournament: Tournament, bot: Bot, by: User, *, instead: bool = False) -> Entrant:
    """Enters a bot before the start. An owner has one place, so a second bot takes that of the first.

    Staff may add any bot to a field that is not a ladder's top. That removes no other, unless they enter a
    bot of their own `instead`. The entrant's `replaced` lists the bots that lost their places.

    Nobody can add a bot that has a person in common with another owner's entrant.
    """
    teams.lock_teams([bot.owner])
    tournament.lock()
    if tournament.status != Status.SCHEDULED:
        raise Refused("bot", f"{tournament} is {tournament.status}, so it takes no more entrants.")
    if not (tournament.takes_entries or (by.is_staff and tournament.entry != Tournament.Entry.TOP)):
        raise Refused("bot", f"{tournament} is not open for registration.")
    if bot.game != tournament.game:
        raise Refused("bot", f"{bot} does not play {tournament.engine.title}. Choose a bot that does.")
    if bot.retired:
        raise Refused("bot", f"{bot} is retired. Bring it back first.")
    if not bot.submissions.exclude(status__in=Submission.OUT_OF_PLAY).exists():
        raise Refused("bot", f"Every upload of {bot} was rejected or deleted. Upload one that passes first.")

    if entrant := tournament.entrants.filter(bot=bot).first():
        return entrant
    if problem := outside_class(tournament, [bot.owner]):
        raise Refused("bot", f"{problem} The site's staff can add people to it.")
    if problem := teams.in_twice(tournament, [*owners_in(tournament), bot.owner], tournament.deadline):
        raise Refused("bot", f"{problem} To enter this bot, first withdraw the other entry.")
    replaced = []
    is_own = bot.owner_id in by.owner_ids
    if tournament.entry == Tournament.Entry.OPEN and is_own and (instead or not by.is_staff):
        others = tournament.entrants.filter(bot__owner=bot.owner_id)
        replaced = [other.bot for other in others.select_related("bot").order_by("pk")]
        others.delete()
    if tournament.entrants.count() >= tournament.most_entrants:
        raise Refused("bot", f"{tournament} is full. {tournament.too_many}")
    entrant = Entrant.objects.create(tournament=tournament, bot=bot)
    tournament.forget_withdrawal(bot)
    entrant.replaced = replaced
    return entrant


def outside_class(tournament: Tournament, owners: Collection[User]) -> str:
    """A sentence that names those of the owners who are not in the tournament's class, or "" if all are."""
    outside = classes.outsiders(owners, tournament.kept_to_id, tournament.deadline)
    if names := sorted(f"part of the team {each}" if each.is_team else each.username for each in outside):
        return f"{tournament} is for the class {tournament.kept_to}, which leaves out {listed(names)}."
    return ""


def check_new_member(tournament: Tournament, team: User, person: User) -> None:
    """Refuses a membership, just made in this transaction, that breaks the rules of the tournament."""
    # After the deadline a new member does not count, since the tournament keeps the team as it was.
    counts = tournament.status == Status.SCHEDULED and not tournament.is_about_to_start
    if counts and (problem := outside_class(tournament, [person])) and team in owners_in(tournament):
        raise Refused("", f"{team} has entered a tournament that {person} cannot. {problem}")
    if problem := teams.in_twice(tournament, owners_in(tournament), tournament.deadline, only=person):
        advice = "Wait until it ends." if tournament.started_at else "First withdraw one of the two entries."
        raise Refused("", f"{problem} {advice}")


def owners_in(tournament: Tournament) -> QuerySet[User]:
    return User.objects.filter(pk__in=tournament.entrants.values("bot__owner")).only("username", "is_team")


@transaction.atomic
def withdraw(entrant: Entrant, by: User | None = None) -> None:
    """Its finished tables stand, and it forfeits the others. Withdrawing twice is harmless."""
    tournament = entrant.tournament
    tournament.lock()
    if tournament.is_over:
        raise Refused("entrant", f"{tournament} is {tournament.status}, so its entrants stay on record.")
    same = tournament.entrants.filter(pk=entrant.pk, withdrawn=False)
    if not same.exists():
        return
    tournament.note_withdrawal(entrant.bot, by)
    if tournament.status == Status.SCHEDULED:
        same.delete()
    else:
        same.update(withdrawn=True)
        play.score_ended(tournament)
        unfinished = tournament.tables.filter(places__entrant=entrant, matches_left__gt=0)
        tables = list(unfinished.values_list("pk", flat=True))
        play.void(tournament.matches.filter(table__in=tables))
        rounds.forfeit(tournament, entrant, tables)


def on_its_ladder(tournament: Tournament) -> QuerySet[Entry]:
    """The entries of its ladder, less those of the house and of owners outside the tournament's class."""
    entries = Entry.objects.filter(ladder=tournament.ladder_id or 0, bot__owner__is_house=False)
    if not tournament.kept_to_id:
        return entries
    owners = list(User.objects.filter(pk__in=entries.values("bot__owner")))
    return entries.exclude(
        bot__owner__in=classes.outsiders(owners, tournament.kept_to_id, tournament.deadline)
    )


def contenders(tournament: Tournament) -> QuerySet[Entry]:
    """The entries of its ladder that compete for its places: not those of house bots or benched bots."""
    return on_its_ladder(tournament).filter(Entry.PLAYABLE, rating__benched="")


def ladder_top(tournament: Tournament) -> list[Submission]:
    """Those who would qualify now, the best first. A submission with no matches has no rank to qualify by.

    One that has a person in common with a better one of another owner gives up its place.
    """
    rated = Rating.objects.filter(entry__in=contenders(tournament), matches__gt=0)
    ratings = rated.order_by((F("mu") - MARGIN * F("sigma")).desc(), "submission__bot")
    ratings = ratings.select_related("submission__bot__owner").defer("history", "submission__log")
    best = [rating.submission for rating in ratings[: tournament.top]]
    if not any(submission.bot.owner.is_team for submission in best):
        return best
    return _each_person_once([rating.submission for rating in ratings], tournament.deadline)[: tournament.top]


def _each_person_once(ranked: Sequence[Submission], deadline: datetime | None) -> list[Submission]:
    people = teams.people_since([submission.bot.owner for submission in ranked], deadline)
    playing_for: dict[User, User] = {}
    kept = []
    for submission in ranked:
        owner = submission.bot.owner
        if all(playing_for.get(person, owner) == owner for person in people[owner]):
            playing_for |= dict.fromkeys(people[owner], owner)
            kept.append(submission)
    return kept


def _uploads_in_time(tournament: Tournament, deadline: datetime) -> QuerySet[Submission]:
    """Finds the uploads made before the deadline by entrants whose submission is not fixed yet."""
    following = Bot.objects.filter(
        Bot.active(), pk__in=tournament.entrants.filter(submission=None).values("bot")
    )
    return Submission.objects.filter(bot__in=following, received_at__lte=deadline)


def ladder_obstacle(tournament: Tournament) -> str:
    """Why the ladder cannot give the tournament its field or its seeds now, or "" if it can."""
    if not (ladder := Ladder.objects.filter(pk=tournament.ladder_id or 0).first()):
        return ""
    if ladder.rebuilding:
        return f"the ratings of {ladder} are being worked out again"
    if tournament.entry != Tournament.Entry.TOP or ladder.finished_at:
        return ""
    # Reopening a contest must not hand a tournament that awaits its finals the practice standings.
    reopened = ladder.moderation.filter(action=Moderation.Action.REOPEN)
    if ladder.closes_at and (not ladder.takes_entries or reopened.exists()):
        return f"{ladder} has yet to finish its finals"
    overdue = tournament.starts_at and timezone.now() > tournament.starts_at + LONGEST_WAIT
    unrated = contenders(tournament).filter(rating__matches=0)
    if ladder.phase == Ladder.Phase.OPEN and not overdue and unrated.exists():
        return f"a new upload has yet to play its first match on {ladder}"
    return ""


def field_is_known(tournament: Tournament, deadline: datetime) -> bool:
    """False while its ladder, or the verdict on an upload that came in time, could change it or its seeds."""
    if ladder_obstacle(tournament):
        return False
    pending = _uploads_in_time(tournament, deadline).filter(status=Submission.Status.PENDING)
    return timezone.now() > deadline + LONGEST_WAIT or not pending.exists()


def fix_field(tournament: Tournament, deadline: datetime) -> list[Entrant]:
    """Gives each entrant its submission and its seed, leaving out any with nothing to play. Best first."""
    if tournament.entry == Tournament.Entry.TOP:
        Entrant.objects.bulk_create(
            Entrant(tournament=tournament, bot_id=submission.bot_id, submission=submission)
            for submission in ladder_top(tournament)
        )
    ready = _uploads_in_time(tournament, deadline).filter(status=Submission.Status.READY, bot__retired=False)
    last_chosen = {each.bot_id: each.pk for each in candidates(ready.defer("log", "message"), deadline)}
    _leave_out(tournament.entrants.filter(submission=None).exclude(bot__in=list(last_chosen)))

    field = list(tournament.entrants.order_by("pk"))
    submissions = {entrant: entrant.submission_id or last_chosen[entrant.bot_id] for entrant in field}
    ratings = _ratings(tournament, submissions.values())
    field.sort(
        key=lambda entrant: (submissions[entrant] not in ratings, -ratings.get(submissions[entrant], 0))
    )
    for seed, entrant in enumerate(field, 1):
        entrant.submission_id, entrant.seed = submissions[entrant], seed
    Entrant.objects.bulk_update(field, ["submission", "seed"])
    return field


def candidates(uploads: Iterable[Submission], deadline: datetime | None) -> list[Submission]:
    """Those of the uploads that could play, in the order chosen. Of each bot's, the last to pass plays."""

    def chosen_at(upload: Submission) -> datetime:
        return upload.received_at if deadline and upload.chosen_at > deadline else upload.chosen_at

    timely = [each for each in uploads if not deadline or each.received_at <= deadline]
    found = [each for each in timely if each.status not in Submission.OUT_OF_PLAY]
    return sorted(found, key=lambda each: (chosen_at(each), each.pk))


def _leave_out(entrants: QuerySet[Entrant]) -> None:
    retired = "It was retired when the tournament began."
    unready = "No upload that came before the deadline had passed validation when the tournament began."
    Absentee.objects.bulk_create(
        Absentee(
            tournament_id=each.tournament_id, bot=each.bot, reason=retired if each.bot.retired else unready
        )
        for each in entrants.select_related("bot")
    )
    entrants.delete()


def _ratings(tournament: Tournament, submissions: Collection[int]) -> dict[int, float]:
    """Gives each submission's rating on the ladder, taken from the finals if it played in them."""
    ratings = Rating.objects.filter(ladder=tournament.ladder_id or 0, submission__in=list(submissions))
    rated = ratings.filter(matches__gt=0).order_by("finals").only("submission", "mu", "sigma")
    return {rating.submission_id: rating.skill.low for rating in rated}


def choose_filler(game: str, field: Sequence[Entrant]) -> Submission | None:
    """Picks a house bot for empty seats. It prefers one that is not an entrant, and then `greedy`."""
    house = Submission.objects.filter(owner__is_house=True, game=game, bot__current=F("pk"))
    entered = {entrant.bot_id for entrant in field}
    return min(
        house.select_related("bot"),
        key=lambda each: (each.bot_id in entered, each.bot.name != "greedy", each.bot.name != "random"),
        default=None,
    )
