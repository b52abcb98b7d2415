from django.db import models
from django.db.models.functions import Lower
from django.db.models.lookups import Exact
from django.utils import timezone

from arena.accounts.models import User
from arena.intake import Bundle
from arena.runner import Build

LONGEST_NAME = 40


class Source(models.Model):
    """The files of an upload, kept once however many owners send them.

    The archive is emptied when all of them have deleted it. The row stays, since it names the content.
    """

    hash = models.CharField(primary_key=True, max_length=64)
    archive = models.BinaryField()

    def __str__(self) -> str:
        return self.hash[:12]

    def bundle(self) -> Bundle:
        return Bundle.unpack(bytes(self.archive))


class OldDownload(models.Model):
    """The zip of a source that version 0.1.0 stored. Only the upgrade adds these: see `old_downloads`."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True)
    digest = models.BinaryField()
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return str(self.source)


class Bot(models.Model):
    owner = models.ForeignKey(User, models.PROTECT, related_name="bots")
    game = models.SlugField(db_index=False)
    name = models.CharField(max_length=LONGEST_NAME)
    # This must not be unique. Changing a unique column would block every new row that refers to the bot,
    # and so could deadlock with a ladder that is entering it.
    current = models.ForeignKey(
        "Submission",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The ready submission that its owner chose last. It is the one that plays.",
    )
    retired = models.BooleanField(default=False, help_text="A retired bot is given no new matches.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("owner", "game", Lower("name"), name="one_bot_of_a_name")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def called(name: str) -> models.Q:
        """Matches a name as `one_bot_of_a_name` does. `iexact` compares upper case, which can differ."""
        return models.Q(Exact(Lower("name"), Lower(models.Value(name))))

    @staticmethod
    def active() -> models.Q:
        """Matches bots that are not retired, or that a pending upload may bring back."""
        pending = Submission.objects.filter(bot=models.OuterRef("pk"), status=Submission.Status.PENDING)
        return models.Q(retired=False) | models.Q(models.Exists(pending.filter(brings_back=True)))


class Submission(models.Model):
    """One upload. Its files never change, so its rating can settle."""

    class Status(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        REJECTED = "rejected"
        DELETED = "deleted"

    OUT_OF_PLAY = (Status.REJECTED, Status.DELETED)
    """Such a submission plays only if its files are uploaded and validated again."""

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="submissions", db_index=False)
    version = models.PositiveIntegerField(help_text="Counts the bot's uploads from 1.")
    # These two repeat the bot's, so that a constraint can refuse the same content twice.
    owner = models.ForeignKey(User, models.PROTECT, related_name="submissions", db_index=False)
    game = models.SlugField(db_index=False)
    source = models.ForeignKey(Source, models.PROTECT, related_name="+")
    sent_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", help_text="Its owner, or a member of that team."
    )
    language = models.CharField(max_length=20)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    message = models.TextField(blank=True, help_text="Public: where it stands, or why it was rejected.")
    log = models.TextField(blank=True, help_text="Private: its log from the validation match.")
    build = models.CharField(
        max_length=10,
        choices=[(build.value, build.value) for build in Build],
        default=Build.FIRST.value,
        db_default=Build.FIRST.value,
        help_text="The build that played its validation match, or else the first that succeeds.",
    )
    received_at = models.DateTimeField(default=timezone.now)
    chosen_at = models.DateTimeField(
        default=timezone.now, help_text="When it was last uploaded or gone back to."
    )
    brings_back = models.BooleanField(
        default=False, db_default=False, help_text="It was sent to a retired bot, which returns if it passes."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "game", "source"], name="one_submission_of_a_content"),
            models.UniqueConstraint(fields=["bot", "version"], name="one_submission_of_a_version"),
        ]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(status="pending"), name="submission_pending")
        ]

    def __str__(self) -> str:
        return f"{self.bot} v{self.version}"


class Withdrawal(models.Model):
    """Staff took the bot out of a ladder or tournament. It is kept so that the bot's owner can be told."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="withdrawals")
    competition = models.TextField(help_text="Its name at the time.")
    address = models.TextField(help_text="The competition's page.")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.bot} from {self.competition}"
