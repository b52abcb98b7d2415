from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from arena.accounts.models import User
from arena.matches.competition import Competition
from arena.matches.models import Match
from arena.matches.terms import between
from arena.stats.inference import PackageModel
from arena.stats.matchmaker import Rest
from arena.stats.rater import FEWEST_DRAWS, MOST_DRAWS, SAFE_GAP, UNKNOWN, Rater, Skill
from arena.submissions.models import Bot, Submission
from engines import GAMES, Json


class Ladder(Competition):
    """Whoever writes a ladder's entries or ratings first locks this row: see `lock`."""

    class Phase(models.TextChoices):
        UPCOMING = "upcoming", "Not open yet"
        OPEN = "open", "Open"
        CLOSING = "closing", "Closed: validating the last uploads"
        FINALS = "finals", "Playing its finals"
        FINISHED = "finished", "Finished"

    slug = models.SlugField(unique=True, help_text="The end of its address, after /ladders/.")
    title = models.CharField(max_length=80)
    description = models.TextField(blank=True, max_length=4000, help_text="Plain text for its page.")
    seats = models.PositiveSmallIntegerField("table size")
    is_default = models.BooleanField(
        default=False, editable=False, help_text="Every bot of the game plays on it, without being entered."
    )

    opens_at = models.DateTimeField(
        null=True, blank=True, help_text="Bots may enter earlier, but do not play."
    )
    closes_at = models.DateTimeField(null=True, blank=True, help_text="The deadline. The finals follow it.")
    finals_matches = models.PositiveIntegerField(
        default=200, validators=between(1, 100_000), help_text="For each bot, rounded up to whole deals."
    )
    owners = models.ManyToManyField(
        User, blank=True, related_name="+", help_text="Only these may enter. Choose none to let anyone."
    )
    one_bot_each = models.BooleanField(default=False, help_text="An owner may enter only one bot.")
    largest_team = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(1, 1000), help_text="In members. Empty for any size."
    )

    beta = models.FloatField(validators=between(0.1, 1000), help_text="The luck in one match.")
    draw_probability = models.FloatField(validators=between(FEWEST_DRAWS, MOST_DRAWS))
    match_weight = models.FloatField(validators=between(0.5, 2), help_text="Of one match of a rotated deal.")
    rest_sigma = models.FloatField(
        validators=between(0, UNKNOWN.sigma / 2), help_text="A bot is settled at this sigma..."
    )
    rest_matches = models.PositiveIntegerField(
        default=400, validators=between(1, 10**9), help_text="...or after this many matches."
    )
    house_matches = models.PositiveIntegerField(
        default=0, validators=between(0, 10**9), help_text="A house bot is settled after this many."
    )

    resting = models.BooleanField(default=False, editable=False, help_text="It has nothing to play or rate.")
    numbered = models.PositiveIntegerField(default=0, editable=False, help_text="The last `order` given out.")
    rated = models.PositiveIntegerField(
        default=0, editable=False, help_text="The last `order` in the ratings."
    )
    first_rater_until = models.PositiveIntegerField(
        default=0, db_default=0, editable=False, help_text="The last `order` that release 0.1.0 gave out."
    )
    frozen_at = models.DateTimeField(null=True, editable=False, help_text="When its finals began.")
    finished_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(opens_at=None) | Q(closes_at=None) | Q(opens_at__lt=F("closes_at")),
                name="a_ladder_opens_before_it_closes",
                violation_error_message="The ladder must open before it closes.",
            ),
            models.CheckConstraint(
                condition=Q(is_default=False) | Q(closes_at=None, one_bot_each=False),
                name="a_default_ladder_is_for_all",
                violation_error_message="A game's default ladder takes every bot and never closes. "
                "Add another ladder for a competition.",
            ),
            models.UniqueConstraint(
                fields=["game"], condition=Q(is_default=True), name="one_default_ladder_a_game"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/ladders/{self.slug}/"

    def clean(self) -> None:
        if self.game not in GAMES:
            return  # The form, or `create_ladder`, has said so.
        game, problems = self.engine, {}
        if self.seats is not None and self.seats not in game.players:
            problems["seats"] = f"{game.title} is for {game.players[0]} to {game.players[-1]} players."
        if self.rules is not None and not 1 <= self.rules <= game.rules:
            problems["rules"] = f"The newest rules version of {game.title} is {game.rules}."
        # A ladder that had its address before a game of that name was installed keeps it.
        unchanged = Ladder.objects.filter(pk=self.pk, slug=self.slug)
        if self.slug in GAMES and self.slug != self.game and not unchanged.exists():
            problems["slug"] = "That is the address of another game's default ladder. Choose another."
        if problems:
            raise ValidationError(problems)

    @property
    def phase(self) -> "Ladder.Phase":
        now = timezone.now()
        if self.frozen_at:
            return self.Phase.FINISHED if self.finished_at else self.Phase.FINALS
        if self.closes_at and self.closes_at < now:
            return self.Phase.CLOSING
        return self.Phase.UPCOMING if self.opens_at and now < self.opens_at else self.Phase.OPEN

    @property
    def takes_entries(self) -> bool:
        return self.phase in (self.Phase.UPCOMING, self.Phase.OPEN)

    @property
    def is_contest(self) -> bool:
        """Whether a person may be in it only once: alone, or in one team."""
        return self.closes_at is not None or self.one_bot_each

    @property
    def rebuilding(self) -> bool:
        """Whether some matches are still to be rated, as after a match is voided."""
        return self.rated < self.numbered

    @property
    def rater(self) -> Rater:
        return Rater(self.beta, self.draw_probability, self.match_weight)

    @property
    def first_rater(self) -> Rater:
        """Rates the matches up to `first_rater_until` as release 0.1.0 did, to keep their numbers."""
        return Rater(self.beta, self.draw_probability, self.match_weight, SAFE_GAP, PackageModel)

    @property
    def rest(self) -> Rest:
        return Rest(self.rest_sigma, self.rest_matches, self.house_matches)


class Rating(models.Model):
    """A submission's record on a ladder. It outlives its entry, so leaving and returning gains nothing."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="ratings", db_index=False)
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="ratings")
    finals = models.BooleanField(default=False, help_text="The finals are rated apart, from a fresh start.")
    predecessor = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", db_index=False, help_text="It starts near that."
    )
    pardoned = models.PositiveIntegerField(default=0, help_text="Faults up to this `order` do not bench it.")

    # The remaining fields are computed from the ladder's matches.
    mu = models.FloatField(default=UNKNOWN.mu)
    sigma = models.FloatField(default=UNKNOWN.sigma)
    matches = models.PositiveIntegerField(default=0)
    wins = models.FloatField(default=0, help_text="A shared first place splits the win.")
    faults = models.PositiveIntegerField(default=0)
    cpu_ms = models.BigIntegerField(default=0)
    recent_faults = models.IntegerField(
        default=0, help_text="A bit for each recent match, the newest lowest."
    )
    benched = models.TextField(blank=True, help_text="Why it is given no more matches, if so. Public.")
    history = ArrayField(
        ArrayField(models.FloatField()), default=list, help_text="[matches, mu, sigma] at even intervals."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ladder", "finals", "submission"], name="one_rating_a_submission")
        ]

    def __str__(self) -> str:
        return f"{self.mu:.1f} ± {self.skill.high - self.mu:.1f}"

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)

    @property
    def win_share(self) -> float:
        return self.wins / (self.matches or 1)

    @property
    def fault_rate(self) -> float:
        return self.faults / (self.matches or 1)


class Entry(models.Model):
    """A bot's place on a ladder."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="entries", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    rating = models.OneToOneField(
        Rating, models.SET_NULL, null=True, related_name="entry", help_text="Of the submission that plays."
    )
    chosen_at = models.DateTimeField(null=True, help_text="When the owner chose that submission.")
    retired = models.BooleanField(default=False, help_text="Follows the bot until the ladder closes.")
    disqualified = models.TextField(blank=True, help_text="Why, if so. Public.")
    entered_at = models.DateTimeField(default=timezone.now)

    RANKED = Q(rating__isnull=False, retired=False, disqualified="")
    PLAYABLE = RANKED & Q(bot__owner__deleted_at=None)
    """A finished contest still ranks the bot of a deleted account, but has no files to play it with."""

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["ladder", "bot"], name="one_entry_a_bot")]

    def __str__(self) -> str:
        return f"{self.bot} on {self.ladder}"


class Real(models.FloatField[float, float]):
    """A four-byte float, for a number that is only displayed."""

    def db_type(self, connection: object) -> str:
        return "real"


class LadderMatch(models.Model):
    """Ties a match to its ladder: `Match.objects.filter(on_ladder__ladder=ladder)`."""

    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="on_ladder")
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="matches", db_index=False)
    order = models.PositiveIntegerField(
        null=True, help_text="Its place in the order of rating, once it ends."
    )
    finals = models.BooleanField(default=False)
    voided = models.TextField(blank=True, help_text="Why it does not count, if so. Public.")
    superseded = models.BooleanField(
        default=False,
        db_default=False,
        help_text="It is from finals that were set aside, so it stays voided.",
    )
    changes = ArrayField(
        ArrayField(Real()),
        null=True,
        help_text="For each rated seat: its number, mu and sigma before, and after.",
    )

    class Meta:
        verbose_name_plural = "ladder matches"
        indexes = [
            models.Index(fields=["ladder", "order"], name="ladder_match_in_order"),
            models.Index(fields=["ladder", "match"], name="ladder_match_list"),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"


class Moderation(models.Model):
    """One line of the public record of what staff did to a ladder."""

    class Action(models.TextChoices):
        VOID = "void", "Voided"
        RESTORE = "restore", "Restored"
        DISQUALIFY = "disqualify", "Disqualified"
        REINSTATE = "reinstate", "Reinstated"
        UNBENCH = "unbench", "Taken off the bench"
        CLOSE = "close", "Closed early"
        REOPEN = "reopen", "Ladder reopened"
        REPLAY = "replay", "Finals played again"

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="moderation")
    at = models.DateTimeField(null=True, default=timezone.now, help_text="Release 0.1.0 kept no time.")
    action = models.CharField(max_length=10, choices=Action)
    reason = models.TextField(blank=True)
    bot = models.ForeignKey(Bot, models.SET_NULL, null=True, related_name="+")
    match_count = models.PositiveIntegerField(default=0)
    matches = models.TextField(blank=True, help_text="Their numbers, such as 12, 40-75.")
    played_by = ArrayField(
        models.BigIntegerField(), default=list, db_default=[], help_text="The ids of those matches' bots."
    )
    earlier = models.JSONField(
        null=True, help_text="The `phase`, `closes_at` and `standings` that the action replaced."
    )

    def __str__(self) -> str:
        return f"{self.get_action_display()} on {self.ladder}"

    @property
    def keeps_standings(self) -> bool:
        return self.action in (self.Action.REOPEN, self.Action.REPLAY)

    def as_json(self) -> Json:
        return {
            "id": self.pk,
            "at": self.at and self.at.isoformat(),
            "action": self.action,
            "bot": self.bot and self.bot.name,
            "owner": self.bot and self.bot.owner.username,
            "matches": self.matches or None,
            "reason": self.reason,
        }
