"""Fields that several forms share."""

from typing import Any

from django import forms

from arena.accounts.classes import all_classes
from arena.accounts.models import SchoolClass
from engines import GAMES


def game_choices() -> list[tuple[str, str]]:
    return [(slug, game.title) for slug, game in GAMES.items()]


class IdField(forms.IntegerField):
    widget = forms.HiddenInput

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class ClassField(forms.ModelChoiceField[SchoolClass]):
    """The class that a ladder or tournament is kept to."""

    def __init__(self, help_text: str) -> None:
        super().__init__(
            all_classes(),
            label="Only this class",
            required=False,
            empty_label="No class",
            help_text=help_text,
        )
