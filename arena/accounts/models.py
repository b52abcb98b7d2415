from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

HOUSE = "house"


class User(AbstractUser):
    is_house = models.BooleanField(default=False, editable=False, help_text="Owns the house bots.")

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
        ]

    def clean(self) -> None:
        super().clean()
        if (self.username.lower() == HOUSE) != self.is_house:
            raise ValidationError({"username": f"The name {HOUSE!r} belongs to the house bots."})

    def may_manage(self, owner_id: int) -> bool:
        """Whether this user may see that owner's source and logs, and act for them."""
        return self.is_staff or self.pk == owner_id


def house() -> User:
    """The owner of the house bots. Nobody can log in as it."""
    defaults = {"is_house": True, "is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(username=HOUSE, defaults=defaults)[0]


class Token(models.Model):
    """Only a token's hash is kept, so it can be shown once and never again."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField(max_length=4, editable=False, help_text="Its last characters, to know it by.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name or 'Token'} (…{self.ending})"
