from django.db import models
from django.db.models import Q
from django.utils import timezone

from arena.accounts.models import User
from arena.matches.models import Deal, Match
from arena.submissions.models import Submission


class Validation(models.Model):
    """The match that a submission must play without a fault before it is ready."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="validations")
    match = models.OneToOneField(Match, models.PROTECT, related_name="validation")
    concluded = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["submission"], condition=Q(concluded=False), name="one_validation_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Validation of {self.submission}"


class Challenge(models.Model):
    """Unrated deals of one line-up, in which the challenger is entrant 0."""

    asker = models.ForeignKey(User, models.CASCADE, related_name="challenges")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="challenges")
    deals = models.ManyToManyField(Deal, related_name="challenges")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Challenge {self.pk}"

    @property
    def owner(self) -> User:
        """Whose quota and worker time it uses, and who manages it: the challenger's team, or the asker."""
        return self.submission.owner if self.submission.owner.is_team else self.asker
