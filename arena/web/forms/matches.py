from dataclasses import replace

from django import forms

from arena.accounts.users import named
from arena.filtering import MatchFilter
from arena.ladders.models import Ladder
from arena.matches.games import absent_games
from arena.matches.models import LIVE, Match
from arena.submissions.queries import find_bots
from arena.web.forms.fields import IdField, game_choices
from arena.web.rendering.feedback import refusals_on

MOST_SUBMISSIONS = 50


class MatchFilterForm(forms.Form):
    game = forms.ChoiceField(
        choices=lambda: [("", "Any"), *game_choices(), *absent_games().items()], required=False
    )
    ladder = forms.ModelChoiceField(
        Ladder.objects.order_by("title"), to_field_name="slug", empty_label="Any", required=False
    )
    owner = forms.CharField(max_length=150, required=False)
    bot = forms.CharField(max_length=150, required=False)
    outcome = forms.ChoiceField(choices=[("", "Any"), ("won", "Won"), ("lost", "Lost")], required=False)
    status = forms.ChoiceField(choices=[("", "Any"), *Match.Status.choices], required=False)
    purpose = forms.ChoiceField(label="Played by", choices=[("", "Bots"), (LIVE, "People")], required=False)
    fault = forms.BooleanField(label="With a fault", required=False)
    submission = IdField(required=False)
    before = IdField(required=False)
    after = IdField(required=False)

    wanted: MatchFilter
    """Set once the form is valid."""

    def clean(self) -> None:
        asked = {
            name: value
            for name, value in self.cleaned_data.items()
            if value and name not in ("before", "after")
        }
        with refusals_on(self):
            self.wanted = MatchFilter(
                bot_name=asked.pop("bot", None), most_submissions=MOST_SUBMISSIONS, **asked
            )

    def why_empty(self) -> str:
        """Why a valid form finds no match."""
        wanted = self.wanted
        if (self.cleaned_data["before"] or self.cleaned_data["after"]) and wanted.page(size=1).matches:
            return "This page is past the end of the list."
        if wanted.owner and not named(wanted.owner):
            return f"Nobody is called {wanted.owner}. An owner's name must be given whole."
        if wanted.bot_name and not find_bots(name=wanted.bot_name).exists():
            return f"No bot is called {wanted.bot_name}. A bot's name must be given whole."
        if wanted.bot_name and not find_bots(owner=wanted.owner, name=wanted.bot_name).exists():
            return f"{wanted.owner} has no bot called {wanted.bot_name}."
        if wanted.ladder and wanted.game and wanted.ladder.game != wanted.game:
            return f"{wanted.ladder} is a ladder of another game."
        if wanted.status and replace(wanted, status=None).page(size=1).matches:
            return f"Some matches fit the rest of the filter, but none of them is {wanted.status}."
        return "No match meets every part of the filter."
