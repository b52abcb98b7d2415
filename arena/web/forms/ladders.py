import re
from typing import Any

from django import forms

from arena.accounts import users
from arena.accounts.models import User
from arena.ladders import configuration
from arena.ladders.models import Ladder
from arena.ladders.standings import SORTS
from arena.web.forms.fields import IdField, game_choices
from arena.web.forms.time_zones import MomentField, ZonedForm
from arena.web.rendering.feedback import refusals_on
from engines import GAMES
from engines.components import MAX_FILE_BYTES

LAYOUT = {
    "Name": ["title slug", "description"],
    "Play": ["game seats", "start_ms bank_ms increment_ms memory_mib", "components"],
    "Dates": ["opens_at closes_at", "time_zone finals_matches"],
    "Who may enter": ["owners", "one_bot_each"],
}


class LeaderboardQuery(forms.Form):
    q = forms.CharField(max_length=150, required=False)
    sort = forms.ChoiceField(choices=[(way + key, key) for key in SORTS for way in ("", "-")], required=False)
    page = forms.IntegerField(min_value=1, max_value=10**6, required=False)


class EntryForm(forms.Form):
    bot = IdField()


def _from_model(name: str, label: str, **options: Any) -> forms.Field:
    field: forms.Field = Ladder._meta.get_field(name).formfield(label=label, **options)  # type: ignore[union-attr,assignment]
    return field


class LadderForm(ZonedForm):
    """Creates a ladder, or changes one. It leaves out what can no longer change."""

    title = _from_model("title", "Title")
    slug = _from_model("slug", "Address", help_text="Its page will be /ladders/<address>/.")
    description = _from_model("description", "Description", widget=forms.Textarea({"rows": 3}))
    game = forms.ChoiceField(choices=game_choices)
    seats = forms.IntegerField(label="Players", initial=4, min_value=1, max_value=99)
    components = forms.FileField(
        label="Component set",
        required=False,
        help_text="Optional: a components.toml to play with, in place of the shipped one.",
    )
    start_ms = _from_model("start_ms", "To start, ms")
    bank_ms = _from_model("bank_ms", "Bank, ms")
    increment_ms = _from_model("increment_ms", "Per decision, ms")
    memory_mib = _from_model("memory_mib", "Memory, MiB")
    opens_at = MomentField(
        label="Opens", required=False, help_text="Empty to open now. Bots may enter earlier."
    )
    closes_at = MomentField(
        label="Deadline", required=False, help_text="Empty to run for ever, with no finals."
    )
    finals_matches = _from_model("finals_matches", "Matches in the finals")
    owners = forms.CharField(
        label="Only these owners",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Usernames, with spaces, commas or new lines between them. Empty lets anyone enter.",
    )
    one_bot_each = forms.BooleanField(label="One bot from each owner", required=False)

    def __init__(self, ladder: Ladder | None, *args: Any) -> None:
        super().__init__(*args)
        self.ladder = ladder
        if ladder:
            fixed = [name.removesuffix("_id") for name in configuration.fixed_fields(ladder)]
            if ladder.is_default:
                fixed += [*configuration.CONTEST, "owners"]
            if "closes_at" in fixed:
                fixed += ["time_zone"]
            self.fields = {name: field for name, field in self.fields.items() if name not in fixed}
            self.initial = forms.model_to_dict(ladder, self.fields, exclude=["components", "owners"]) | {
                "owners": " ".join(sorted(owner.username for owner in ladder.owners.all()))
            }

    def sections(self) -> list[tuple[str, list[list[forms.BoundField]]]]:
        """LAYOUT, less the fields that are left out."""
        return [
            (title, kept)
            for title, rows in LAYOUT.items()
            if any(kept := [[self[name] for name in row.split() if name in self.fields] for row in rows])
        ]

    def clean_owners(self) -> list[User]:
        with refusals_on(self):
            return users.owners_named(set(self.cleaned_data["owners"].lower().replace(",", " ").split()))
        return []

    def save(self) -> Ladder | None:
        """None if it was refused. The form then says why."""
        fields = {name: value for name, value in self.cleaned_data.items() if name != "time_zone"}
        if file := fields.pop("components", None):
            game = self.ladder.engine if self.ladder else GAMES[fields["game"]]
            try:
                fields["components_id"] = configuration.components_from(game, file.read(MAX_FILE_BYTES + 1))
            except forms.ValidationError as error:
                self.add_error("components", error)
                return None
        try:
            if self.ladder is None:
                return configuration.create_ladder(**fields)
            configuration.change_ladder(self.ladder, **fields)
        except forms.ValidationError as error:
            for name, problems in error.update_error_dict({}).items():
                self.add_error(name if name in self.fields else None, forms.ValidationError(problems))
            return None
        return self.ladder


class VoidForm(forms.Form):
    matches = forms.CharField(
        label="Match numbers", max_length=2000, help_text="Single numbers or ranges, such as 12, 40-75."
    )
    reason = forms.CharField(required=False, help_text="Public. Restoring needs none.")

    def clean_matches(self) -> list[tuple[int, int]]:
        ranges = []
        for word in self.cleaned_data["matches"].replace(",", " ").split():
            if not (found := re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", word)):
                raise forms.ValidationError(f"{word!r:.40} is neither a number nor a range such as 40-75.")
            ranges.append((int(found[1]), int(found[2] or found[1])))
        return ranges
