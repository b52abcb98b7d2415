from django.db import models
from django.db.models import Q

from arena.matches.models import Match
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
