"""How many matches a tournament has, how far it has got, and how long the rest is likely to take."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from django.db.models import Count, F, Max, Min, Q, Sum
from django.utils import timezone

from arena.intake import LANGUAGES
from arena.ladders.models import Ladder, Rating
from arena.matches.waiting import game_obstacle
from arena.matches.workers import present_workers
from arena.stats import knockout, round_robin, swiss
from arena.tournaments.entrants import contenders, ladder_obstacle
from arena.tournaments.models import Entrant, TableMatch, Tournament
from engines import Json

Format, Scoring, Status = Tournament.Format, TableMatch.Scoring, Tournament.Status

SEAT_OVERHEAD_SECONDS = 0.05
"""The time to start a bot and relay its moves, not counting its own thinking."""
UNRATED_SECONDS = 0.25
"""The assumed thinking time in one match, for bots that have no rated matches."""
FEWEST_TIMED, MOST_TIMED = 8, 200
"""The pace is measured once FEWEST_TIMED matches have finished, from the latest MOST_TIMED at most."""


class Progress(NamedTuple):
    entrants: int
    rounds: int | None
    round: int | None
    """The first round that has an unfinished table."""
    matches: int
    """In all, if nobody else withdraws."""
    played: int = 0
    drawn: int = 0
    """Matches that could not be played."""
    seconds_left: float | None = None
    workers: int = 0
    obstacle: str = ""
    """A sentence, if its ladder holds up the start, or the workers cannot play all of it."""

    @property
    def done(self) -> int:
        return self.played + self.drawn

    def as_json(self) -> Json:
        seconds = None if self.seconds_left is None else round(self.seconds_left)
        return self._asdict() | {"seconds_left": seconds, "obstacle": self.obstacle or None}


def forecast(tournament: Tournament, entrants: Sequence[Entrant]) -> Progress:
    """Estimates a tournament that has not started, from its present entrants. It need not be saved."""
    bots, seats = [entrant.bot_id for entrant in entrants], tournament.seats
    if tournament.entry == Tournament.Entry.TOP:
        # Unrated contenders count too, since the start waits for their first matches.
        best_first = contenders(tournament).order_by("-rating__mu")
        bots = list(best_first.values_list("bot", flat=True)[: tournament.top])
    # A ladder can still fill up before a later start.
    count = tournament.top if tournament.top and tournament.starts_at else len(bots)
    if count < 2:
        return Progress(count, None, None, 0)

    rounds: int | None
    if tournament.format == Format.SWISS:
        rounds = tournament.rounds or swiss.usual_rounds(count, seats)
        tables = rounds * _swiss_tables(count, seats)
    elif tournament.format == Format.KNOCKOUT:
        rounds, tables = knockout.round_count(count, seats), knockout.table_count(count, seats)
    else:
        rounds, tables = None, round_robin.table_count(count, seats)
    matches, workers = tables * tournament.table_matches, present_workers().count()
    seconds = matches * _guessed_pace(tournament, bots, workers)
    return Progress(count, rounds, None, matches, seconds_left=seconds, workers=workers)


def progress(tournament: Tournament) -> Progress:
    if not tournament.started_at:
        expected = forecast(tournament, list(tournament.entrants.all()))
        waiting = tournament.is_about_to_start and ladder_obstacle(tournament)
        return expected._replace(obstacle=f"It is waiting because {waiting}.") if waiting else expected
    tables = tournament.tables.aggregate(
        left=Sum("matches_left"),
        current=Min("round", filter=Q(matches_left__gt=0)),
        last=Max("round"),
        in_play=Count("pk", filter=Q(bye=False)),
    )
    field = list(tournament.entrants.values_list("bot", "submission__language", "withdrawn"))
    staying = [(bot, language) for bot, language, withdrawn in field if not withdrawn]
    drawn = tournament.matches.filter(scoring=Scoring.DRAWN).count()
    done = tables["in_play"] * tournament.table_matches - tables["left"]
    if tournament.is_over:
        return Progress(len(field), tournament.rounds, None, done + tables["left"], done - drawn, drawn)

    unpaired = (tournament.rounds or 0) - tables["last"]
    if tournament.format == Format.KNOCKOUT:
        later = 2**unpaired - 1
    else:
        later = unpaired and unpaired * _swiss_tables(len(staying), tournament.seats)
    left = tables["left"] + later * tournament.table_matches
    workers = list(present_workers())
    offers = [
        set(worker.languages) for worker in workers if worker.has_game(tournament.game, tournament.rules)
    ]
    stopped = game_obstacle(tournament, workers)
    pace = _measured_pace(tournament) or _guessed_pace(tournament, [bot for bot, _ in staying], len(offers))
    return Progress(
        len(field),
        tournament.rounds,
        tables["current"] or tables["last"],
        done + left,
        done - drawn,
        drawn,
        left * pace,
        len(offers),
        f"Play is waiting, since {stopped}"
        if stopped
        else _obstacle({language for _, language in staying}, offers),
    )


def _swiss_tables(entrants: int, seats: int) -> int:
    return sum(size > 1 for size in swiss.table_sizes(entrants, seats))


def _measured_pace(tournament: Tournament) -> float | None:
    """Gives the mean seconds between the latest matches, or None if there are too few."""
    counted = tournament.matches.filter(scoring=Scoring.COUNTED).order_by("-match_id")
    latest = counted.values_list("match__finished_at", flat=True)[:MOST_TIMED]
    times = [time for time in latest if time and tournament.running_since and time > tournament.running_since]
    if len(times) < FEWEST_TIMED:
        return None
    until = timezone.now() if tournament.status == Status.RUNNING else max(times)
    return (until - min(times)).total_seconds() / (len(times) - 1)


def _guessed_pace(tournament: Tournament, bots: Sequence[int], workers: int) -> float:
    """Estimates seconds per match from the bots' thinking time and the other demands on the workers."""
    rated = Rating.objects.filter(ladder=tournament.ladder_id or 0, entry__bot__in=bots, matches__gt=0)
    thinking = [ms / 1000 for ms in rated.values_list(F("cpu_ms") / F("matches"), flat=True)]
    seconds = tournament.seats * (SEAT_OVERHEAD_SECONDS + fmean(thinking or [UNRATED_SECONDS]))
    rivals = Tournament.objects.filter(status=Status.RUNNING).exclude(pk=tournament.pk).count()
    ladders = Ladder.objects.filter(resting=False, finished_at=None).exclude(opens_at__gt=timezone.now())
    return seconds * (1 + rivals + ladders.count()) / max(workers, 1)


def _obstacle(languages: set[str], offers: list[set[str]]) -> str:
    if not offers:
        return "No worker is running. Play goes on when the site's staff start one."
    if missing := sorted(LANGUAGES[name].title for name in languages - set().union(*offers)):
        names = " or ".join(missing)
        return f"No worker can run {names}. Staff can start one that does, or withdraw those bots."
    return ""
