import re
from collections.abc import Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone

from arena.ladders.models import Ladder
from arena.matches.competition import Competition
from arena.matches.models import Match
from arena.matches.terms import between
from arena.stats.points import Tally
from arena.submissions.models import Bot, Submission

MOST_ENTRANTS = 1024
MOST_IN_A_ROUND_ROBIN = 256
USUAL_DEALS = 2


class Tournament(Competition):
    """Whoever changes a tournament, its entrants or its tables first locks this row: see `lock`."""

    class Format(models.TextChoices):
        ROUND_ROBIN = "round-robin", "Round robin"
        SWISS = "swiss", "Swiss"
        KNOCKOUT = "knockout", "Knockout"

    class Entry(models.TextChoices):
        CHOSEN = "chosen", "Chosen by staff"
        TOP = "top", "The top of the ladder"
        OPEN = "open", "Open registration"

    class Status(models.TextChoices):
        SCHEDULED = "scheduled"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    UNDER_WAY = (Status.RUNNING, Status.PAUSED)

    name = models.CharField(max_length=80)
    description = models.TextField(blank=True, max_length=4000)
    format = models.CharField(max_length=12, choices=Format)
    seats = models.PositiveSmallIntegerField("table size")
    deals = models.PositiveSmallIntegerField(default=USUAL_DEALS, validators=between(1, 500))
    rounds = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=between(1, 50),
        help_text="Staff may choose a Swiss's. Otherwise it is set at the start.",
    )
    entry = models.CharField(max_length=6, choices=Entry)
    ladder = models.ForeignKey(
        Ladder, models.SET_NULL, null=True, blank=True, related_name="+", help_text="It gives the seeds."
    )
    top = models.PositiveSmallIntegerField(null=True, blank=True, validators=between(2, MOST_ENTRANTS))
    starts_at = models.DateTimeField(null=True, blank=True, help_text="Also the deadline for registration.")

    status = models.CharField(max_length=10, choices=Status, default=Status.SCHEDULED)
    note = models.TextField(blank=True, help_text="Why it was cancelled, if not by staff. Public.")
    filler = models.ForeignKey(Submission, models.PROTECT, null=True, blank=True, related_name="+")
    winner = models.ForeignKey("Entrant", models.SET_NULL, null=True, blank=True, related_name="+")
    started_at = models.DateTimeField(null=True, blank=True)
    running_since = models.DateTimeField(null=True, blank=True, help_text="Its start, or its last resuming.")
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["status"], name="tournament_by_status")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/tournaments/{self.pk}/"

    def clean(self) -> None:
        game, problems = self.engine, {}
        if not self.name.isprintable():
            problems["name"] = "The name has invisible or control characters. Type it again without them."
        if re.search("[\0\ud800-\udfff]", self.description):
            problems["description"] = "The description has a null or broken character. Type it again."
        if self.seats not in game.players:
            problems["seats"] = f"{game.title} is for {game.players[0]} to {game.players[-1]} players."
        elif self.seats == 1:
            problems["seats"] = "A tournament needs at least two seats at a table."
        if self.rounds is not None and self.format != self.Format.SWISS:
            problems["rounds"] = "Only a Swiss has a choice of rounds. Leave it out."
        if self.entry == self.Entry.TOP and not (self.top and self.ladder):
            problems["top"] = "Say how many of the ladder's bots take part."
        if self.top and self.top > self.most_entrants:
            problems["top"] = self.too_many
        if problems:
            raise ValidationError(problems)

    @property
    def most_entrants(self) -> int:
        return MOST_IN_A_ROUND_ROBIN if self.format == self.Format.ROUND_ROBIN else MOST_ENTRANTS

    @property
    def too_many(self) -> str:
        return f"This format takes at most {self.most_entrants:,} entrants."

    @property
    def table_matches(self) -> int:
        """How many matches each table plays."""
        return self.deals * self.seats

    def last_paired_round(self) -> int:
        return self.tables.values_list("round", flat=True).last() or 0

    @property
    def takes_entries(self) -> bool:
        in_time = self.starts_at is None or timezone.now() <= self.starts_at
        return self.status == self.Status.SCHEDULED and self.entry == self.Entry.OPEN and in_time

    @property
    def awaits_ladder_top(self) -> bool:
        """Whether it has no entrants yet, because its ladder's standings at the start will give them."""
        return self.entry == self.Entry.TOP and self.status == self.Status.SCHEDULED

    @property
    def deadline(self) -> datetime | None:
        """The time from which its entries are fixed. None while it waits for staff to start it."""
        return min(filter(None, (self.starts_at, self.started_at)), default=None)

    @property
    def is_about_to_start(self) -> bool:
        """Whether its starting time has passed while its entrants are still being settled."""
        due = self.starts_at is not None and self.starts_at < timezone.now()
        return due and self.status == self.Status.SCHEDULED

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.CANCELLED)


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="+")
    submission = models.ForeignKey(
        Submission, models.PROTECT, null=True, related_name="+", help_text="If none yet, the start fixes it."
    )
    seed = models.PositiveSmallIntegerField(null=True, help_text="From 1, given at the start.")
    withdrawn = models.BooleanField(default=False)

    replaced: Sequence[Bot] = ()
    """Not stored. On an entrant that `register` has just made, the bots whose place it took."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "submission"], name="one_entrant_a_submission"),
            models.UniqueConstraint(fields=["tournament", "seed"], name="one_entrant_a_seed"),
            models.UniqueConstraint(
                fields=["tournament", "bot"], condition=Q(submission=None), name="one_registration_a_bot"
            ),
        ]

    def __str__(self) -> str:
        return str(self.bot)


class Absentee(models.Model):
    """A bot that was entered, but had nothing to play at the start."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="absentees")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="+")
    reason = models.TextField(help_text="Public.")

    def __str__(self) -> str:
        return str(self.bot)


class Table(models.Model):
    """Entrants who play the tournament's number of deals together, each deal from every seat."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="tables", db_index=False)
    round = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField(help_text="From 1, within its round.")
    bye = models.BooleanField(default=False, help_text="It is settled without play.")
    deals_to_queue = models.PositiveSmallIntegerField()
    matches_left = models.PositiveSmallIntegerField(help_text="Those not scored yet, queued or not.")

    class Meta:
        ordering = ["round", "number"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "number"], name="a_round_is_paired_once")
        ]
        indexes = [
            models.Index(
                fields=["tournament", "round", "number"], condition=Q(matches_left__gt=0), name="table_open"
            )
        ]

    def __str__(self) -> str:
        return f"Round {self.round}, table {self.number}"

    def get_absolute_url(self) -> str:
        return f"/tournaments/{self.tournament_id}/rounds/{self.round}/tables/{self.number}/"


class Place(models.Model):
    """An entrant at a table, and its `Tally` there so far."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="places", db_index=False)
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="places")
    position = models.PositiveSmallIntegerField(help_text="In the line-up: its seats' `entrant`.")
    forfeited = models.BooleanField(default=False, help_text="It withdrew, and a filler has its seat.")
    points = models.IntegerField(default=0, help_text="In parts of a POINT, as are wins.")
    wins = models.IntegerField(default=0)
    score = models.BigIntegerField(default=0)
    matches = models.IntegerField(default=0)
    faults = models.IntegerField(default=0)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["table", "entrant"], name="one_place_at_a_table")]

    def __str__(self) -> str:
        return f"{self.entrant} at {self.table}"

    @property
    def tally(self) -> Tally:
        return Tally(self.points, self.wins, self.score, self.matches, self.faults)

    @tally.setter
    def tally(self, tally: Tally) -> None:
        self.points, self.wins, self.score, self.matches, self.faults = tally


class TableMatch(models.Model):
    """Ties a match to its table: `Match.objects.filter(at_table__tournament=tournament)`."""

    class Scoring(models.TextChoices):
        AWAITED = "awaited"
        COUNTED = "counted"
        DRAWN = "drawn", "Not played, so scored as a tie"
        VOID = "void", "Does not count"

    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="at_table")
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="matches", db_index=False)
    table = models.ForeignKey(Table, models.PROTECT, related_name="matches")
    scoring = models.CharField(max_length=8, choices=Scoring, default=Scoring.AWAITED)

    class Meta:
        verbose_name_plural = "table matches"
        indexes = [models.Index(fields=["tournament", "scoring", "match"], name="table_match_by_scoring")]

    def __str__(self) -> str:
        return f"Match {self.pk}"
