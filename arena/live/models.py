from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Func, Q
from django.db.models.functions import Now
from django.db.models.lookups import Exact

from arena.accounts.models import User
from arena.long_polls import announce
from arena.matches.models import GUEST, Match
from arena.matches.terms import Terms
from arena.submissions.models import Submission
from engines import Json

TOPIC_PREFIX = "live "


class LiveMatch(Terms):
    """Its seed and its moves are all its truth. Whatever a worker holds can be made again from them."""

    class Status(models.TextChoices):
        PLAYING = "playing"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    status = models.CharField(max_length=10, choices=Status, default=Status.PLAYING)
    seed = models.CharField(max_length=32, help_text="Secret until the match has finished.")
    moves = models.JSONField(default=list, help_text="As in a record. Some are secret.")
    faults = models.JSONField(default=list, help_text="Each has the `seat`, its `fault` and the bot's `log`.")
    turn = models.PositiveIntegerField(default=0, help_text="How many moves have been made.")
    epoch = models.PositiveIntegerField(
        default=0, help_text="Rises when moves are taken back or a bot takes a seat. Bots must then restart."
    )
    version = models.PositiveIntegerField(default=1, help_text="Rises at every change that players can see.")
    waiting_for = models.SmallIntegerField(null=True, help_text="The seat of the person who must decide.")
    hint_wanted = models.BooleanField(default=False)
    hint = models.TextField(blank=True, help_text="For the person who must decide, and for nobody else.")

    due = models.BooleanField(default=True, help_text="A worker has something to do.")
    languages = ArrayField(models.CharField(max_length=20), help_text="A worker must run them all.")
    worker = models.CharField(max_length=300, blank=True, help_text="The one that has its bots running.")
    failures = models.PositiveSmallIntegerField(default=0, help_text="The host's or the game's, in a row.")
    error = models.TextField(blank=True, help_text="The last failure, for staff. It may name the seed.")
    retry_at = models.DateTimeField(db_default=Now())

    by_visitor = models.BooleanField(help_text="Someone with no account started it.")
    from_match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+", db_index=False)
    first_turn = models.PositiveIntegerField(default=0, help_text="Earlier moves were `from_match`'s.")
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="live")
    ending = models.TextField(blank=True, help_text="Why it was abandoned.")
    started_at = models.DateTimeField(db_default=Now())
    moved_at = models.DateTimeField(db_default=Now())

    class Meta:
        verbose_name_plural = "live matches"
        indexes = [models.Index(fields=["id"], condition=Q(status="playing"), name="live_playing")]
        constraints = [
            models.CheckConstraint(
                condition=Exact(
                    F("turn"),
                    Func("moves", function="jsonb_array_length", output_field=models.IntegerField()),
                ),
                name="a_live_turn_counts_the_moves",
            ),
            models.CheckConstraint(
                condition=Q(status="finished", match__isnull=False)
                | (~Q(status="finished") & Q(match__isnull=True)),
                name="a_finished_live_match_is_stored",
            ),
            models.CheckConstraint(
                condition=~Q(status="playing") | Q(due=True) | Q(waiting_for__isnull=False),
                name="a_live_match_awaits_someone",
            ),
        ]

    def __str__(self) -> str:
        return f"Live match {self.pk}"

    @property
    def topic(self) -> str:
        """What long polls wait on."""
        return f"{TOPIC_PREFIX}{self.pk}"

    @property
    def faults_by_seat(self) -> dict[int, Json]:
        return {each["seat"]: each["fault"] for each in self.faults}

    def unchanged(self) -> "models.QuerySet[LiveMatch]":
        """Its row, for as long as that has the same moves and the same bots as when this was read."""
        return playing().filter(pk=self.pk, turn=self.turn, epoch=self.epoch)

    def change(self, only_if: Q | None = None, quietly: bool = False, **fields: Any) -> bool:
        """Updates the row in one statement if it is `unchanged`, and wakes whoever waits for news of it."""
        changed = self.unchanged().filter(only_if or Q()).update(version=F("version") + 1, **fields) > 0
        if changed and not quietly:
            announce(self.topic)
        return changed

    def adding(self, moves: list[Json]) -> dict[str, Any]:
        """The fields for `change` that append these moves."""
        added = models.Value(moves, models.JSONField())
        return {
            "moves": Func("moves", added, function="jsonb_concat", output_field=models.JSONField()),
            "turn": self.turn + len(moves),
            "moved_at": Now(),
            "hint": "",
            "hint_wanted": False,
        }


def playing() -> models.QuerySet[LiveMatch]:
    return LiveMatch.objects.filter(status=LiveMatch.Status.PLAYING)


class LiveSeat(models.Model):
    """A bot's, a person's, or open. If a bot has replaced a person, the seat still names the person."""

    live = models.ForeignKey(LiveMatch, models.CASCADE, related_name="seats", db_index=False)
    number = models.SmallIntegerField()
    submission = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="+")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    visitor = models.CharField(max_length=64, blank=True, help_text="The hash of a visitor's secret key.")
    invitation = models.CharField(max_length=32, blank=True, help_text="An open seat's secret code.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["live", "number"], name="one_player_a_live_seat"),
            models.UniqueConstraint(fields=["live", "user"], name="one_live_seat_a_user"),
            models.UniqueConstraint(
                fields=["visitor", "live"], condition=~Q(visitor=""), name="one_live_seat_a_visitor"
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number}"

    @property
    def is_open(self) -> bool:
        return bool(self.invitation)

    @property
    def name(self) -> str:
        if self.submission:
            return self.submission.bot.name
        return "Open seat" if self.is_open else self.user.username if self.user else GUEST


class LiveWorker(models.Model):
    """A process that runs the bots of live matches."""

    name = models.CharField(primary_key=True, max_length=300)
    languages = ArrayField(models.CharField(max_length=20))
    games = models.JSONField(help_text="The newest rules version of each game that it takes.")
    serving = models.BooleanField(help_text="Its Celery task is running.")
    backend = models.IntegerField(help_text="The id of its connection in Postgres, which ends when it dies.")
    warm = models.PositiveIntegerField(help_text="How many matches have their bots running in it.")
    memory_mib = models.PositiveIntegerField(help_text="What those bots and their engines hold.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    def can_play(self, live: LiveMatch) -> bool:
        return self.games.get(live.game, 0) >= live.rules and set(live.languages) <= set(self.languages)
