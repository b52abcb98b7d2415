from django import forms

from arena.filtering import MatchFilter
from arena.ladders.models import Ladder
from arena.matches.games import absent_games
from arena.matches.models import Match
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
    fault = forms.BooleanField(label="With a fault", required=False)
    submission = IdField(required=False)
    before = IdField(required=False)

    wanted: MatchFilter
    """Set once the form is valid."""

    def clean(self) -> None:
        asked = {name: value for name, value in self.cleaned_data.items() if value and name != "before"}
        with refusals_on(self):
            self.wanted = MatchFilter(
                bot_name=asked.pop("bot", None), most_submissions=MOST_SUBMISSIONS, **asked
            )
