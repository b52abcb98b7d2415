"""Fields that several forms share."""

from typing import Any

from django import forms

from engines import GAMES


def game_choices() -> list[tuple[str, str]]:
    return [(slug, game.title) for slug, game in GAMES.items()]


class IdField(forms.IntegerField):
    widget = forms.HiddenInput

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)
