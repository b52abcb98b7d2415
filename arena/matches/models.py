from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from arena.accounts.models import User
from arena.matches.terms import Components, Terms
from arena.runner.failures import FaultKind
from arena.submissions.models import Submission

__all__ = [
    "Components",
    "Deal",
    "FailedAttempt",
    "KnownGame",
    "Match",
    "MoveLog",
    "Seat",
    "SeatLog",
    "Share",
    "Stint",
    "Terms",
    "Worker",
]

LIVE = "live"
"""The purpose of a match that people played in. It counts in no rating, and in no bot's results."""
GUEST = "Guest"
"""The name of a person who has no account."""


class KnownGame(models.Model):
    """A game that the site has or once had. The row outlives the game's code."""

    slug = models.SlugField(primary_key=True)
    title = models.TextField()
    error = models.TextField(blank=True, help_text="The last failure of its code, for staff.")
    failed_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0, help_text="Pauses since a match last finished.")
    paused_until = models.DateTimeField(null=True, help_text="No worker takes its matches until then.")

    def __str__(self) -> str:
        return self.title


class Deal(Terms):
    seed = models.CharField(max_length=32, help_text="Secret until a match of the deal has finished.")

    class Meta:
        indexes = [models.Index(fields=["game", "rules", "id"], name="deal_by_rules")]

    def __str__(self) -> str:
        return f"Deal {self.pk}"

    def match_ids(self) -> list[int]:
        return list(self.matches.order_by("pk").values_list("pk", flat=True))


class Match(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        FAILED = "failed"

    OPEN = (Status.QUEUED, Status.RUNNING)

    deal = models.ForeignKey(Deal, models.PROTECT, related_name="matches")
    game = models.SlugField(db_index=False, help_text="The deal's, repeated for the match list's index.")
    purpose = models.CharField(max_length=12, help_text="A word for readers, such as ladder or validation.")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    priority = models.SmallIntegerField(help_text="See `turns.Priority`.")
    share = models.TextField(db_default="", help_text="Whose worker time it uses, such as owner 7.")
    languages = ArrayField(
        models.CharField(max_length=20), help_text="A worker must be able to run them all."
    )
    attempts = models.SmallIntegerField(
        default=0, help_text="Also the number of the attempt that holds the lease."
    )
    held_until = models.DateTimeField(
        null=True, help_text="Running: when the lease expires. Queued: when it may be tried again."
    )
    queued_at = models.DateTimeField(db_default=Now())
    finished_at = models.DateTimeField(null=True)
    has_fault = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["priority", "id"], condition=Q(status="queued"), name="match_queue"),
            models.Index(
                "share",
                "priority",
                models.Case(
                    models.When(priority=0, then=-models.F("id")),
                    default="id",
                    output_field=models.BigIntegerField(),
                ),
                condition=Q(status="queued"),
                name="match_in_lane",
            ),
            models.Index(fields=["status", "id"], condition=~Q(status="finished"), name="match_unfinished"),
            models.Index(fields=["game", "id"], name="match_by_game"),
            models.Index(fields=["id"], condition=Q(purpose="live"), name="match_live"),
            models.Index(fields=["id"], condition=Q(has_fault=True), name="match_with_fault"),
            models.Index(fields=["game", "id"], condition=Q(has_fault=True), name="match_with_fault_by_game"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=~Q(status="running") | Q(held_until__isnull=False),
                name="a_running_match_has_a_lease",
            ),
            models.CheckConstraint(
                condition=~Q(status="finished") | Q(finished_at__isnull=False),
                name="a_finished_match_has_a_time",
            ),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"


class Seat(models.Model):
    """A submission's or a person's place in a match. The result is empty until the match is finished."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    submission = models.ForeignKey(
        Submission, models.PROTECT, null=True, related_name="seats", db_index=False
    )
    person = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", db_index=False, help_text="Null for a guest too."
    )
    number = models.SmallIntegerField()
    entrant = models.SmallIntegerField(
        help_text="Its place in the line-up, the same in each match of the deal."
    )
    rank = models.SmallIntegerField(null=True)
    score = models.IntegerField(null=True)
    cpu_ms = models.IntegerField(null=True, help_text="All its decisions together.")
    fault = models.CharField(
        max_length=12, blank=True, choices=[(kind.value, kind.value) for kind in FaultKind]
    )
    fault_turn = models.IntegerField(null=True)
    fault_message = models.TextField(blank=True)
    build = models.CharField(max_length=10, blank=True, db_default="", help_text="Which one played, if any.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_submission_a_seat")]
        indexes = [
            models.Index(fields=["submission", "match"], name="seat_by_submission"),
            models.Index(fields=["submission", "match"], condition=~Q(fault=""), name="seat_with_fault"),
            models.Index(
                fields=["person", "match"], condition=Q(person__isnull=False), name="seat_by_person"
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number}"

    @property
    def name(self) -> str:
        return self.submission.bot.name if self.submission else self.person.username if self.person else GUEST

    @property
    def owner_id(self) -> int | None:
        """The owner of its bot. A person's seat has none."""
        return self.submission.owner_id if self.submission else None


class MoveLog(models.Model):
    """A finished match's moves, in parallel arrays: an eighth of the size of a row for each move."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="move_log")
    moves = ArrayField(models.TextField())
    seats = ArrayField(models.SmallIntegerField())
    cpu_us = ArrayField(models.IntegerField())
    made_by = models.TextField(
        help_text="A letter for each move: b for bot, f for forced, p for passive, h for a person."
    )

    def __str__(self) -> str:
        return f"Moves of match {self.pk}"


class SeatLog(models.Model):
    """What a bot printed. Only its owner and staff may read it. A silent seat has no row.

    The text is empty if it was deleted to free storage.
    """

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="log")
    text = models.TextField()

    def __str__(self) -> str:
        return f"Log of seat {self.pk}"


class FailedAttempt(models.Model):
    """An attempt that failed because of the host or the game. No bot is blamed for it."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="failed_attempts")
    error = models.TextField()
    failed_at = models.DateTimeField(db_default=Now(), db_index=True)

    def __str__(self) -> str:
        return self.error.partition("\n")[0]


class Share(models.Model):
    """The worker time that an owner, ladder or tournament has used lately. The scheduler writes it."""

    name = models.TextField(primary_key=True)
    routine = models.BooleanField(help_text="Whether it is a ladder's or a tournament's.")
    lead = models.FloatField(default=0, help_text="Seconds ahead of the others, not counting its stints.")
    used_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Stint(models.Model):
    """The time that a worker spends on one attempt, kept until the scheduler adds it to its share.

    It goes on after its match is cancelled, for as long as the worker does.
    """

    match_id = models.BigIntegerField()
    attempt = models.SmallIntegerField()
    share = models.TextField()
    routine = models.BooleanField()
    started_at = models.DateTimeField()
    until = models.DateTimeField(help_text="When it ended, or when it will unless the worker renews it.")

    def __str__(self) -> str:
        return f"Match {self.match_id}, attempt {self.attempt}"


class Worker(models.Model):
    """A process that can play one match at a time. It counts as present while its heartbeat goes on."""

    name = models.CharField(primary_key=True, max_length=300)
    languages = ArrayField(models.CharField(max_length=20))
    games = models.JSONField(null=True, help_text="The newest rules version of each game that it takes.")
    game_problems = models.JSONField(db_default={}, help_text="Why it leaves out each of the other games.")
    confinement = models.CharField(max_length=30)
    trouble = models.TextField(blank=True, help_text="Why it can play no match just now, if so.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    def has_game(self, game: str, rules: int = 1) -> bool:
        """A worker of 0.1.0 does not list its games, and takes any."""
        return self.games is None or self.games.get(game, 0) >= rules
