import re
from datetime import datetime
from typing import Any

from django import forms
from django.core import signing

from arena.accounts import users
from arena.accounts.models import SchoolClass, User
from arena.ladders import configuration, deadlines, moderation
from arena.ladders.models import Ladder
from arena.ladders.queries import rated_bots
from arena.ladders.standings import SORTS
from arena.submissions.models import Bot
from arena.web.forms.fields import ClassField, IdField, game_choices
from arena.web.forms.time_zones import MomentField, ZonedForm
from arena.web.rendering.feedback import refusals_on
from engines import GAMES
from engines.components import MAX_FILE_BYTES

LAYOUT = {
    "Name": ["title slug", "description"],
    "Play": ["game seats", "start_ms bank_ms increment_ms memory_mib", "components"],
    "Dates": ["opens_at closes_at", "time_zone finals_matches"],
    "Who may enter": ["kept_to", "owners", "largest_team", "one_bot_each"],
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


def _as_shown(value: object) -> object:
    """A field's value in a form that JSON keeps and that can be compared."""
    match value:
        case datetime():
            return value.timestamp()
        case SchoolClass():
            return value.pk
        case list():
            return " ".join(sorted(owner.username for owner in value))
        case str():
            return value.replace("\r\n", "\n")
    return value


class LadderForm(ZonedForm):
    """Creates a ladder, or changes one. It leaves out what can no longer change.

    The page carries the values that it was opened with, and only fields that differ from them are saved. So
    a page that has been open for a while undoes nobody else's change.
    """

    shown = forms.CharField(required=False, widget=forms.HiddenInput)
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
    kept_to = ClassField(help_text="Its students may enter, as may any owners that you list below.")
    owners = forms.CharField(
        label="Only these owners",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Usernames, typed or pasted from any list. With no class, empty lets anyone enter. "
        "A team may enter if all its members may.",
    )
    largest_team = _from_model("largest_team", "Largest team")
    one_bot_each = forms.BooleanField(label="One bot from each owner", required=False)

    def __init__(self, ladder: Ladder | None, *args: Any) -> None:
        super().__init__(*args)
        self.ladder = ladder
        if ladder:
            self._edit(ladder)

    def _edit(self, ladder: Ladder) -> None:
        self.initial = forms.model_to_dict(ladder, self.fields, exclude=["components", "owners"])
        for name in ("opens_at", "closes_at"):  # The page shows whole minutes.
            self.initial[name] = self.initial[name] and self.initial[name].replace(second=0, microsecond=0)
        values = {name: _as_shown(value) for name, value in self.initial.items()}
        values["owners"] = self.initial["owners"] = _as_shown(list(ladder.owners.all()))
        fixed = {name.removesuffix("_id") for name in configuration.fixed_fields(ladder)}
        if ladder.is_default:
            fixed |= {*configuration.CONTEST, "kept_to", "owners"}
        if "closes_at" in fixed:
            fixed.add("time_zone")
        self.initial["shown"] = signing.dumps({name: values[name] for name in values.keys() - fixed})

        try:
            shown = signing.loads(self.data.get("shown", ""))
        except signing.BadSignature:  # The page is being opened, or a script sent the form.
            shown = {}
        self._before = values | shown
        # A field that was fixed after the page was opened stays, so that a change to it is refused.
        left_out = fixed | values.keys() if shown else fixed
        for name in left_out - {*shown, *self.data, *self.files}:
            self.fields.pop(name, None)

    def sections(self) -> list[tuple[str, list[list[forms.BoundField]]]]:
        """LAYOUT, less the fields that are left out."""
        return [
            (title, kept)
            for title, rows in LAYOUT.items()
            if any(kept := [[self[name] for name in row.split() if name in self.fields] for row in rows])
        ]

    def clean_owners(self) -> list[User]:
        with refusals_on(self):
            return users.owners_listed(self.cleaned_data["owners"])
        return []

    def clean_closes_at(self) -> datetime | None:
        closes_at: datetime | None = self.cleaned_data["closes_at"]
        if self.ladder is None:  # For a change, `change_ladder` checks it.
            with refusals_on(self):
                deadlines.check_deadline(closes_at)
        return closes_at

    def save(self) -> Ladder | None:
        """None if it was refused. The form then says why."""
        fields = {
            name: value
            for name, value in self.cleaned_data.items()
            if name not in ("time_zone", "shown")
            and (self.ladder is None or _as_shown(value) != self._before.get(name))
        }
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
                for problem in problems:
                    if problem.code == "fixed":
                        problem.params = {**(problem.params or {}), "field": "this"}
                field = name.removesuffix("_id")
                self.add_error(field if field in self.fields else None, forms.ValidationError(problems))
            return None
        return self.ladder


def _reason_field(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=moderation.LONGEST_REASON, **{"help_text": "Public.", **options})


class CloseForm(forms.Form):
    reason = _reason_field(label="Reason (optional)", required=False)


class ReopenForm(ZonedForm):
    closes_at = MomentField(label="New deadline")
    reason = _reason_field()
    field_order = ["closes_at"]


class ReplayForm(forms.Form):
    finals_matches = _from_model("finals_matches", "Matches in the finals", required=False)
    reason = _reason_field()


class BotChoice(forms.ModelChoiceField[Bot]):
    def label_from_instance(self, obj: Bot) -> str:
        return f"{obj.name}, by {obj.owner.username}"


class VoidForm(forms.Form):
    matches = forms.CharField(
        label="Match numbers",
        max_length=2000,
        required=False,
        help_text="Single numbers or ranges, such as 12, 40-75.",
    )
    bot = BotChoice(
        Bot.objects.none(),
        label="Played by",
        required=False,
        empty_label="Any bot",
        help_text="With no numbers, this means every match that any version of the bot played here.",
    )
    reason = _reason_field(required=False, help_text="Public. Restoring needs none.")

    def __init__(self, ladder: Ladder, *args: Any) -> None:
        super().__init__(*args)
        fields: Any = self.fields
        fields["bot"].queryset = rated_bots(ladder)

    def clean_matches(self) -> list[tuple[int, int]]:
        text = re.sub(r"\s*[-\N{EN DASH}\N{EM DASH}]\s*", "-", self.cleaned_data["matches"])
        ranges = []
        for word in re.findall(r"[^\s,;#]+", text):
            if not (found := re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", word)):
                raise forms.ValidationError(f"{word!r:.40} is neither a number nor a range such as 40-75.")
            ranges.append((int(found[1]), int(found[2] or found[1])))
        return ranges
