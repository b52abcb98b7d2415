"""Whether a bot will play in each of its competitions, with which version, and if not, why not.

Every page, route and command that says so asks `participations`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import OuterRef, Q, Subquery, TextChoices

from arena.ladders import finals
from arena.ladders.models import Entry, Ladder, Rating
from arena.submissions.models import Bot, Submission
from arena.tournaments import entrants
from arena.tournaments.models import Absentee, Entrant, Place, Table, Tournament
from engines import GAMES, Json

JUST_MISSED = timedelta(days=1)
"""An upload is told about a competition that ended at most this long before it."""


class State(TextChoices):
    ENTERED = "entered", "Entered"
    VALIDATING = "validating", "Being validated"
    QUALIFYING = "qualifying", "Qualifying"
    NOT_QUALIFYING = "not_qualifying", "Not qualifying"
    FINISHED = "finished", "Finished"
    RETIRED = "retired", "Retired"
    NO_UPLOAD = "no_upload", "No valid upload"
    BENCHED = "benched", "Benched"
    DISQUALIFIED = "disqualified", "Disqualified"
    WITHDRAWN = "withdrawn", "Withdrawn"
    LEFT_OUT = "left_out", "Left out"
    KNOCKED_OUT = "knocked_out", "Knocked out"
    UNAVAILABLE = "unavailable", "Game unavailable"


class Outlook(NamedTuple):
    state: State
    reason: str
    """Whole sentences, fit for anyone to read."""
    submission: Submission | None = None
    """The version that plays there, or played."""
    missed: Submission | None = None
    """The version that its owner has chosen since the deadline, and that does not count."""


class Participation(NamedTuple):
    bot: Bot
    competition: Ladder | Tournament
    state: State
    reason: str
    submission: Submission | None
    missed: Submission | None
    place: Entry | Entrant | None
    """None if it has no place in a tournament, or has yet to join its game's default ladder."""

    @property
    def will_play(self) -> bool:
        return self.state == State.ENTERED

    @property
    def is_default(self) -> bool:
        return isinstance(self.competition, Ladder) and self.competition.is_default

    @property
    def ended_at(self) -> datetime | None:
        event = self.competition
        return event.finished_at if isinstance(event, Ladder) else event.ended_at

    @property
    def needs_attention(self) -> bool:
        """Whether to warn its owner. On a default ladder, retirement or a rejection is no surprise."""
        if self.ended_at or (self.is_default and self.state in (State.RETIRED, State.NO_UPLOAD)):
            return False
        return self.state in (
            State.RETIRED,
            State.NO_UPLOAD,
            State.BENCHED,
            State.DISQUALIFIED,
            State.LEFT_OUT,
        )

    def as_json(self) -> Json:
        event = self.competition
        return {
            "ladder": event.slug if isinstance(event, Ladder) else None,
            "tournament": event.pk if isinstance(event, Tournament) else None,
            "title": str(event),
            "state": self.state.value,
            "will_play": self.will_play,
            "submission": self.submission and self.submission.pk,
            "reason": self.reason,
        }


def participations(bots: Iterable[Bot], within: Ladder | Tournament | None = None) -> list[Participation]:
    """Each bot's ladders and then its tournaments, or only the one `within`, in the order of `bots`.

    The number of queries does not grow with the number of bots.
    """
    by_id = {bot.pk: bot for bot in bots}
    if not by_id:
        return []
    uploads = defaultdict(list)
    for upload in (
        Submission.objects.filter(bot__in=by_id).defer("log", "message").order_by("chosen_at", "pk")
    ):
        uploads[upload.bot_id].append(upload)

    found = defaultdict(list)
    if not isinstance(within, Tournament):
        for bot_id, ladder, entry, benched in _ladders(by_id.values(), within):
            outlook = _on_ladder(by_id[bot_id], uploads[bot_id], ladder, entry, benched)
            found[bot_id].append(Participation(by_id[bot_id], ladder, *outlook, entry))
    if not isinstance(within, Ladder):
        tournaments = {within.pk: within} if within else _involving(by_id)
        for tournament, row, knocked_out in _rows_in(tournaments, by_id):
            bot, entrant = by_id[row.bot_id], row if isinstance(row, Entrant) else None
            outlook = _in_tournament(bot, uploads[bot.pk], tournament, row, knocked_out)
            found[bot.pk].append(Participation(bot, tournament, *outlook, entrant))
        for tournament in tournaments.values():
            for bot_id, outlook in _prospects(tournament, by_id):
                found[bot_id].append(Participation(by_id[bot_id], tournament, *outlook, None))
    return [each for bot_id in by_id for each in found[bot_id]]


def concerning(submission: Submission) -> list[Participation]:
    """Its bot's part in the competitions that it played in, may play in, or only just missed."""
    since = submission.received_at - JUST_MISSED
    return [each for each in participations([submission.bot]) if not each.ended_at or each.ended_at > since]


def plays_on(bot: Bot, its: Iterable[Participation]) -> bool:
    """Whether the bot's current version is given matches on its game's default ladder."""
    return bool(bot.current_id) and not bot.retired and all(each.will_play for each in its if each.is_default)


def _ladders(bots: Collection[Bot], only: Ladder | None) -> Iterator[tuple[int, Ladder, Entry | None, str]]:
    """Gives a bot's id, a ladder, its entry, and why its current version is benched there, if it is."""
    # The entry's own rating is of the version before, until the ladder has followed a change.
    current = Rating.objects.filter(
        ladder=OuterRef("ladder"), submission=OuterRef("bot__current"), finals=False
    )
    entries = list(
        Entry.objects.filter(Q(ladder=only) if only else Q(), bot__in=bots)
        .select_related("ladder", "rating")
        .defer("rating__history")
        .annotate(benched=Subquery(current.values("benched")))
        .order_by("-ladder__is_default", "ladder")
    )
    at_home = {entry.bot_id for entry in entries if entry.ladder.is_default}
    newcomers = [bot for bot in bots if bot.pk not in at_home and (not only or only.is_default)]
    homes = Ladder.objects.filter(Q(pk=only.pk) if only else Q(), is_default=True)
    for ladder in homes.filter(game__in={bot.game for bot in newcomers}):
        yield from ((bot.pk, ladder, None, "") for bot in newcomers if bot.game == ladder.game)
    yield from ((entry.bot_id, entry.ladder, entry, entry.benched or "") for entry in entries)


def _involving(bots: Collection[int]) -> dict[int, Tournament]:
    """The tournaments that these bots are in, were left out of, or may yet qualify for, by id."""
    entered, absent = Entrant.objects.filter(bot__in=bots), Absentee.objects.filter(bot__in=bots)
    involved = Q(pk__in=entered.values("tournament")) | Q(pk__in=absent.values("tournament"))
    ahead = Q(entry=Tournament.Entry.TOP, status=Tournament.Status.SCHEDULED)
    on_its_ladder = Q(ladder__in=Entry.objects.filter(bot__in=bots).values("ladder"))
    return (
        Tournament.objects.filter(involved | ahead & on_its_ladder)
        .select_related("ladder")
        .order_by("pk")
        .in_bulk()
    )


def _rows_in(
    tournaments: dict[int, Tournament], bots: Collection[int]
) -> Iterator[tuple[Tournament, Entrant | Absentee, bool]]:
    """Gives a tournament, a bot's row in it, and whether a later round was paired without that bot."""
    entered, absent = Entrant.objects.filter(bot__in=bots), Absentee.objects.filter(bot__in=bots)
    reached = Place.objects.filter(entrant=OuterRef("pk")).order_by("-table__round").values("table__round")
    paired = Table.objects.filter(tournament=OuterRef("tournament")).order_by("-round").values("round")
    rounds = entered.annotate(reached=Subquery(reached[:1]), paired=Subquery(paired[:1]))
    for entrant in rounds.filter(tournament__in=tournaments).order_by("pk"):
        yield tournaments[entrant.tournament_id], entrant, (entrant.reached or 0) < (entrant.paired or 0)
    for absentee in absent.filter(tournament__in=tournaments).order_by("pk"):
        yield tournaments[absentee.tournament_id], absentee, False


def _prospects(tournament: Tournament, bots: Collection[int]) -> Iterator[tuple[int, Outlook]]:
    """For a tournament that has yet to take the top of its ladder, gives each of the bots on that ladder."""
    if not (tournament.awaits_ladder_top and (ladder := tournament.ladder)):
        return
    top = {submission.bot_id: submission for submission in entrants.ladder_top(tournament)}
    matches = dict(entrants.contenders(tournament).filter(bot__in=bots).values_list("bot", "rating__matches"))
    among = f"among the top {tournament.top} of {ladder} for now. The standings at the start decide."
    for bot_id in entrants.on_its_ladder(tournament).filter(bot__in=bots).values_list("bot", flat=True):
        if bot_id in top:
            yield bot_id, Outlook(State.QUALIFYING, f"v{top[bot_id].version} is {among}", top[bot_id])
        elif matches.get(bot_id):
            yield bot_id, Outlook(State.NOT_QUALIFYING, f"It is not {among}")
        elif bot_id in matches:
            yield (
                bot_id,
                Outlook(State.NOT_QUALIFYING, f"It has no rank on {ladder} until it has played there."),
            )
        else:
            yield bot_id, Outlook(State.NOT_QUALIFYING, f"It cannot qualify unless it plays on {ladder}.")


def _on_ladder(
    bot: Bot, uploads: Sequence[Submission], ladder: Ladder, entry: Entry | None, benched: str
) -> Outlook:
    if entry and entry.disqualified:
        return Outlook(State.DISQUALIFIED, entry.disqualified)
    if ladder.game not in GAMES and not ladder.finished_at:
        return _UNAVAILABLE
    if entry and ladder.closes_at and not ladder.takes_entries:
        return _in_finals(bot, uploads, ladder, entry, ladder.closes_at)
    outlook = _following(bot, [each for each in uploads if each.status not in Submission.OUT_OF_PLAY])
    if benched and (playing := outlook.submission) and playing.pk == bot.current_id:
        still = " It will still play the finals." if ladder.closes_at else ""
        reason = f"v{playing.version} is given no more matches. {benched}{still}"
        return Outlook(State.BENCHED, reason, playing)
    return outlook


def _in_finals(
    bot: Bot, uploads: Sequence[Submission], ladder: Ladder, entry: Entry, deadline: datetime
) -> Outlook:
    if ladder.frozen_at:
        timely = [each for each in uploads if entry.rating and each.pk == entry.rating.submission_id]
    else:
        timely = finals.candidates(entry, uploads, deadline)
    if timely and (ladder.frozen_at or not bot.owner.is_house):
        outlook = _fixed(timely[-1], over=True) if ladder.finished_at else _last_to_pass(timely)
    elif entry.retired:
        outlook = Outlook(State.RETIRED, "It was retired at the deadline, so it has no place in the finals.")
    elif bot.owner.is_house:
        return Outlook(State.FINISHED, "A house bot plays the finals only to fill empty seats.")
    else:
        outlook = _NONE_IN_TIME
    return _with_late(outlook, uploads, deadline)


def _in_tournament(
    bot: Bot,
    uploads: Sequence[Submission],
    tournament: Tournament,
    row: Entrant | Absentee,
    passed_over: bool,
) -> Outlook:
    if isinstance(row, Absentee):
        return Outlook(State.LEFT_OUT, row.reason)
    fixed = next((each for each in uploads if each.pk == row.submission_id), None)
    if row.withdrawn:
        return Outlook(State.WITHDRAWN, "It was withdrawn, and cannot come back.", fixed)
    if tournament.status == Tournament.Status.CANCELLED:
        return Outlook(State.FINISHED, "The tournament was cancelled.", fixed)
    if passed_over and tournament.format == Tournament.Format.KNOCKOUT:
        return Outlook(State.KNOCKED_OUT, "It did not go through to the next round.", fixed)
    if tournament.game not in GAMES and not tournament.is_over:
        return _UNAVAILABLE

    deadline = tournament.deadline
    if fixed:
        outlook = _fixed(fixed, over=tournament.is_over)
        if bot.retired and not tournament.is_over:
            outlook = _adding(
                outlook, "Retiring does not take it out of this tournament, but withdrawing does."
            )
    else:
        timely = entrants.candidates(uploads, deadline)
        closed = tournament.is_about_to_start
        outlook = _NONE_IN_TIME if closed and not timely else _following(bot, timely)
        if outlook.state in (State.RETIRED, State.NO_UPLOAD) and not closed:
            outlook = _adding(outlook, "Otherwise it will be left out at the start.")
    return _with_late(outlook, uploads, deadline) if deadline else outlook


_UNAVAILABLE = Outlook(State.UNAVAILABLE, "Its game is not installed at present, so no match is played.")
_NONE_IN_TIME = Outlook(State.NO_UPLOAD, "No upload that came before the deadline passed validation.")


def _following(bot: Bot, candidates: Sequence[Submission]) -> Outlook:
    """For a bot whose version is not fixed yet. `candidates` are pending or ready, in the order chosen."""
    if bot.retired:
        if returning := [each for each in candidates if each.brings_back and each.status == "pending"]:
            reason = f"It is retired, and comes back if v{returning[-1].version} passes validation."
            return Outlook(State.VALIDATING, reason)
        return Outlook(State.RETIRED, "It plays only if it is brought back.")
    if not candidates:
        return Outlook(State.NO_UPLOAD, "It plays only once an upload of it passes validation.")
    return _last_to_pass(candidates)


def _last_to_pass(candidates: Sequence[Submission]) -> Outlook:
    last, ready = candidates[-1], [each for each in candidates if each.status == Submission.Status.READY]
    if not ready:
        return Outlook(State.VALIDATING, f"v{last.version} plays if it passes validation.")
    outlook = _fixed(ready[-1], over=False)
    return (
        outlook
        if last == ready[-1]
        else _adding(outlook, f"v{last.version} takes over if it passes validation.")
    )


def _fixed(submission: Submission, *, over: bool) -> Outlook:
    if over:
        return Outlook(State.FINISHED, f"v{submission.version} played.", submission)
    return Outlook(State.ENTERED, f"v{submission.version} plays.", submission)


def _with_late(outlook: Outlook, uploads: Sequence[Submission], deadline: datetime) -> Outlook:
    """Names the version that the owner has chosen since the deadline, if it is not the one that counts."""
    late = [
        each for each in uploads if each.chosen_at > deadline and each.status not in Submission.OUT_OF_PLAY
    ]
    if not late or late[-1] == outlook.submission:
        return outlook
    how = "came" if late[-1].received_at > deadline else "was chosen"
    outlook = outlook._replace(missed=late[-1])
    return _adding(outlook, f"v{late[-1].version} {how} after the deadline, so it missed this competition.")


def _adding(outlook: Outlook, sentence: str) -> Outlook:
    return outlook._replace(reason=f"{outlook.reason} {sentence}")
