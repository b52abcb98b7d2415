from typing import Any

from django import forms
from django.db import transaction
from django.utils.html import format_html

from arena.ladders.models import Ladder
from arena.ladders.queries import default_ladders, ladders_for
from arena.submissions.models import Bot
from arena.submissions.queries import playing_bots
from arena.tournaments import lifecycle
from arena.tournaments.models import USUAL_DEALS, Tournament
from arena.web.forms.fields import ClassField, IdField
from arena.web.forms.time_zones import MomentField, ZonedForm
from arena.web.rendering.feedback import refusals_on
from engines import Game

Entry, Format = Tournament.Entry, Tournament.Format


class BotsField(forms.ModelMultipleChoiceField[Bot]):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, obj: Bot) -> str:
        kind = "house" if obj.owner.is_house else ""
        return format_html(
            '<span class="{}"><bdi>{}</bdi> <small>{}</small></span>', kind, obj.name, obj.owner.username
        )


class ScheduleForm(ZonedForm):
    starts_at = MomentField(label="Starts", required=False, help_text="Also the deadline for registration.")
    kept_to = ClassField(help_text="Only its students and their teams take part, with any house bots.")

    @transaction.atomic
    def save(self, tournament: Tournament) -> None:
        lifecycle.schedule(tournament, self.cleaned_data["starts_at"])
        if "kept_to" in self.data:  # A script may send only the time.
            lifecycle.keep_to(tournament, self.cleaned_data["kept_to"])


class TournamentForm(ScheduleForm):
    name = forms.CharField(max_length=80)
    description = forms.CharField(max_length=4000, required=False, widget=forms.Textarea({"rows": 2}))
    format = forms.ChoiceField(
        choices=[
            (Format.SWISS, "Swiss: a few rounds, with tables matched by points"),
            (Format.ROUND_ROBIN, "Round robin: everyone meets everyone"),
            (Format.KNOCKOUT, "Knockout: the top of each table goes through"),
        ],
        initial=Format.SWISS,
        widget=forms.RadioSelect,
    )
    seats = forms.TypedChoiceField(label="Table size", coerce=int)
    deals = forms.IntegerField(
        label="Deals at a table", initial=USUAL_DEALS, min_value=1, help_text="More deals, less luck."
    )
    rounds = forms.IntegerField(required=False, min_value=1, help_text="Empty to suit the field.")
    ladder = forms.ModelChoiceField(
        Ladder.objects.all(),
        required=False,
        empty_label=None,
        to_field_name="slug",
        help_text="It gives the seeds, the clock and the components.",
    )
    entry = forms.ChoiceField(
        label="Who plays", choices=Entry.choices, initial=Entry.CHOSEN, widget=forms.RadioSelect
    )
    entrants = BotsField(Bot.objects.none(), label="Bots", required=False)
    top = forms.IntegerField(
        label="How many", required=False, min_value=2, help_text="Taken at the start, house bots aside."
    )

    def __init__(self, game: Game[Any], data: Any = None) -> None:
        initial = {"seats": game.usual_players, "ladder": default_ladders().get(game.slug)}
        super().__init__(data, initial=initial)
        self.game = game
        fields: Any = self.fields
        fields["seats"].choices = [(seats, seats) for seats in game.players]
        fields["ladder"].queryset = ladders_for(game.slug)
        fields["entrants"].queryset = playing_bots(game.slug)
        fields["starts_at"].help_text = "Empty starts it now or, with open registration, when you say."

    def draft(self) -> lifecycle.Draft | None:
        """None if it was refused. The form then says why. Fields that do not apply are ignored."""
        if not self.is_valid():
            return None
        asked = self.cleaned_data
        plain = ("name", "description", "format", "seats", "deals", "ladder", "entry", "kept_to", "starts_at")
        with refusals_on(self):
            return lifecycle.draft(
                self.game.slug,
                bots=list(asked["entrants"]) if asked["entry"] == Entry.CHOSEN else [],
                top=asked["top"] if asked["entry"] == Entry.TOP else None,
                rounds=asked["rounds"] if asked["format"] == Format.SWISS else None,
                **{name: asked[name] for name in plain},
            )
        return None


class TournamentQuery(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=10**4, required=False)
    page = forms.IntegerField(min_value=1, max_value=10**4, required=False)
    tables = forms.IntegerField(min_value=1, max_value=10**4, required=False)
    q = forms.CharField(max_length=150, required=False)
    before = IdField(required=False)
    after = IdField(required=False)
