"""The form with which staff add or change a ladder."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from arena.accounts.models import User
from arena.ladders import founding
from arena.ladders.models import Ladder
from engines import GAMES
from engines.components import MAX_FILE_BYTES

FROM_THE_GAME = ["seats", "rules", "rest_sigma", *founding.MODEL]


def _games() -> list[tuple[str, str]]:
    return [(slug, game.title) for slug, game in GAMES.items()]


class LadderForm(forms.ModelForm[Ladder]):
    component_file = forms.FileField(
        required=False,
        help_text="A components.toml to play with, in place of the set that ships with the game.",
    )

    class Meta:
        model = Ladder
        fields = [
            *("title", "slug", "description", "game", "seats", "rules"),
            *("start_ms", "bank_ms", "increment_ms", "memory_mib"),
            *("opens_at", "closes_at", "finals_matches", "owners", "one_bot_each"),
            *("rest_sigma", "rest_matches", "house_matches", "beta", "draw_probability", "match_weight"),
        ]
        labels = {
            "rules": "Rules version",
            "start_ms": "Time to start (ms)",
            "bank_ms": "Time bank (ms)",
            "increment_ms": "Added for each decision (ms)",
            "memory_mib": "Memory (MiB)",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "game" in self.fields:
            self.fields["game"] = forms.ChoiceField(choices=_games)
        if isinstance(owners := self.fields.get("owners"), forms.ModelChoiceField):
            owners.queryset = User.objects.filter(is_house=False).order_by("username")
        for name in self.fields.keys() & FROM_THE_GAME:
            self.fields[name].required = False
            self.fields[name].widget.attrs["placeholder"] = "default"

    def clean(self) -> dict[str, Any]:
        super().clean()
        data, ladder = self.cleaned_data, self.instance
        game = GAMES.get(data.get("game") or ladder.game)
        if game is None:
            return data
        defaults = founding.defaults_for(game)
        data.update({name: defaults[name] for name in FROM_THE_GAME if name in data and data[name] is None})

        ladder.components_id = ladder.components_id or defaults["components_id"]
        if file := data.get("component_file"):
            try:
                if "components_id" in founding.fixed_fields(ladder):
                    raise ValidationError("It has played with its present set. Add another ladder instead.")
                ladder.components_id = founding.components_from(game, file.read(MAX_FILE_BYTES + 1))
            except ValidationError as error:
                self.add_error("component_file", error)

        ladder.game, ladder.slug = game.slug, data.get("slug", ladder.slug)
        ladder.one_bot_each = data.get("one_bot_each", ladder.one_bot_each)
        if "owners" in data:
            founding.check_entry_rules(ladder, data["owners"])
        return data

    def apply(self) -> Ladder:
        """Use this in place of `save`."""
        fields = {
            name: getattr(self.instance, name) for name in self.fields.keys() - {"owners", "component_file"}
        }
        fields |= {"components_id": self.instance.components_id, "owners": self.cleaned_data.get("owners")}
        if self.instance.pk is None:
            return founding.create_ladder(**fields)
        founding.change_ladder(self.instance, **fields)
        return self.instance
