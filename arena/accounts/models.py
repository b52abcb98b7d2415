from functools import cached_property

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import get_random_string

HOUSE = "house"
LONGEST_INVITATION_NAME = 60
LONGEST_CLASS_NAME = 70


class Admission(models.Model):
    """Who may sign up, and whether visitors may watch. There is one row, or none until staff first choose."""

    class Mode(models.TextChoices):
        OPEN = "open", "Anyone"
        INVITATION = "invitation", "Only those with an invitation code"
        CLOSED = "closed", "Nobody"

    id = models.BooleanField(primary_key=True, default=True, editable=False)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.OPEN)
    private = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return self.mode


def new_code() -> str:
    """59 random bits, too many to guess, in characters that cannot be misread on a whiteboard."""
    return get_random_string(12, "ABCDEFGHJKMNPQRSTUVWXYZ23456789")


def code_from(typed: str) -> str:
    """Letter case, dashes and spaces in a code do not matter."""
    return "".join(filter(str.isalnum, typed)).upper()


def written(code: str) -> str:
    """The code as people are shown it, in groups of four characters."""
    return "-".join(code[start : start + 4] for start in (0, 4, 8))


class Invitation(models.Model):
    name = models.CharField(max_length=LONGEST_INVITATION_NAME)
    school_class = models.ForeignKey(
        "SchoolClass",
        models.SET_NULL,
        null=True,
        related_name="invitations",
        help_text="Its guests join that.",
    )
    code = models.CharField(max_length=12, unique=True, default=new_code, editable=False)
    places = models.PositiveIntegerField()
    withdrawn = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    @property
    def written(self) -> str:
        return written(self.code)


class User(AbstractUser):
    """An owner of bots: a person, a team, or the house. Only a person can log in."""

    is_house = models.BooleanField(default=False, editable=False, help_text="Owns the house bots.")
    is_team = models.BooleanField(default=False, db_default=False, editable=False)
    invitation = models.ForeignKey(
        Invitation, models.PROTECT, null=True, blank=True, editable=False, related_name="guests"
    )
    suspension_changes = models.PositiveIntegerField(
        default=0, db_default=0, editable=False, help_text="Each ends the user's sessions and reset links."
    )
    reset_links = models.PositiveIntegerField(
        default=0, db_default=0, editable=False, help_text="How many have been made. Only the last works."
    )
    deleted_at = models.DateTimeField(
        null=True, editable=False, help_text="The row then stays, under a neutral name, for its matches."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_message="That username is taken.",
            ),
            models.CheckConstraint(
                condition=Q(is_house=True, username=HOUSE) | (Q(is_house=False) & ~Q(username__iexact=HOUSE)),
                name="only_the_house_is_called_house",
            ),
            models.CheckConstraint(
                condition=Q(is_team=False)
                | Q(is_active=False, is_staff=False, is_superuser=False, password__startswith="!"),
                name="a_team_cannot_log_in",
            ),
            models.CheckConstraint(
                condition=Q(deleted_at=None)
                | Q(is_active=False, is_staff=False, is_superuser=False, email=""),
                name="a_deleted_account_stays_deleted",
            ),
        ]

    def clean(self) -> None:
        super().clean()
        if (self.username.lower() == HOUSE) != self.is_house:
            raise ValidationError({"username": f"The name {HOUSE!r} belongs to the house bots."})

    def get_session_auth_hash(self) -> str:
        """Django ends a session when this changes. Until a first suspension it is Django's own value."""
        return f"{super().get_session_auth_hash()}{self.suspension_changes or ''}"

    @cached_property
    def owner_ids(self) -> frozenset[int]:
        """The ids of the owners whose bots are this person's: their own, and their teams'.

        It is read once for each instance, and so once for each request.
        """
        return frozenset({self.pk, *self.memberships.filter(left_at=None).values_list("team", flat=True)})

    def forget_teams(self) -> None:
        """Clears the cached `owner_ids`. Call it after the person has joined or left a team."""
        vars(self).pop("owner_ids", None)

    def is_or_is_in(self, owner_id: int | None) -> bool:
        """Whether that owner is this person, or one of their teams."""
        return self.pk == owner_id or owner_id in self.owner_ids

    def may_manage(self, owner_id: int) -> bool:
        """Whether this user may see that owner's source and logs, and act for them."""
        return self.is_staff or self.is_or_is_in(owner_id)

    def may_administer(self, other: "User") -> bool:
        """Whether this user may reset, suspend or delete the other, without gaining a right by it."""
        if other.is_house or other.is_team or other.deleted_at or other == self or not self.is_staff:
            return False
        return self.is_superuser or not (other.is_staff or other.is_superuser)


def house() -> User:
    """The owner of the house bots. Nobody can log in as it."""
    defaults = {"is_house": True, "is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(username=HOUSE, defaults=defaults)[0]


class Membership(models.Model):
    """A person's time in a team. It is kept when they leave, to say who was in the team at a deadline."""

    team = models.ForeignKey(User, models.CASCADE, related_name="members")
    person = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    joined_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["person", "team"], condition=Q(left_at=None), name="one_membership_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"{self.person} in {self.team}"


class TeamInvitation(models.Model):
    """The code that lets a person join a team. A team with no members has none."""

    team = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="team_invitation")
    code = models.CharField(max_length=12, unique=True, default=new_code)

    def __str__(self) -> str:
        return f"The invitation to {self.team}"

    @property
    def written(self) -> str:
        return written(self.code)


class SchoolClass(models.Model):
    """Those who joined by one invitation, or whom staff have listed. A person may be in several."""

    name = models.CharField(max_length=LONGEST_CLASS_NAME)
    students = models.ManyToManyField(User, related_name="classes")

    class Meta:
        verbose_name, verbose_name_plural = "class", "classes"
        constraints = [models.UniqueConstraint(Lower("name"), name="class_name_unique_in_any_case")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/classes/{self.pk}/"


class Dismissal(models.Model):
    """A notice that a person no longer wants to see. See `arena.notices`."""

    person = models.ForeignKey(User, models.CASCADE, related_name="dismissals", db_index=False)
    key = models.CharField(max_length=80)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "key"], name="one_dismissal_a_notice")]

    def __str__(self) -> str:
        return self.key


class Token(models.Model):
    """Only a token's hash is kept, so it can be shown once and never again."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField(max_length=4, editable=False, help_text="Its last characters, to know it by.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name or 'Token'} (…{self.ending})"


class SentForm(models.Model):
    """The encrypted answer to a form that was acted on. See `sent_forms`."""

    digest = models.CharField(primary_key=True, max_length=64)
    answer = models.BinaryField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"A form's answer, kept until {self.expires_at}"


class Tally(models.Model):
    """A rate limit's count: how often something was done in a window of time."""

    key = models.CharField(primary_key=True, max_length=64)
    count = models.PositiveIntegerField()
    ends_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.count} until {self.ends_at}"
