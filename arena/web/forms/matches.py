from typing import Any

from django import forms

from arena.ladders.models import Ladder
from arena.matches.models import Match
from arena.submissions.models import Submission
from arena.web.forms.fields import IdField, game_choices

MOST_SUBMISSIONS = 50
"""Each costs a look in its own index, so a search covers only so many of the newest."""


class MatchFilter(forms.Form):
    game = forms.ChoiceField(choices=lambda: [("", "Any"), *game_choices()], required=False)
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

    submissions: list[int] | None = None
    """Those that the owner, bot and submission pick out, once the form is valid."""
    cut_short = False

    def clean(self) -> None:
        asked = self.cleaned_data
        conditions = {
            "owner__username__iexact": asked.get("owner"),
            "bot__name__iexact": asked.get("bot"),
            "pk": asked.get("submission"),
        }
        if chosen := {key: value for key, value in conditions.items() if value}:
            if game := asked.get("game") or (asked.get("ladder") and asked["ladder"].game):
                chosen["game"] = game
            newest = Submission.objects.filter(**chosen).order_by("-pk").values_list("pk", flat=True)
            found = list(newest[: MOST_SUBMISSIONS + 1])
            self.submissions, self.cut_short = found[:MOST_SUBMISSIONS], len(found) > MOST_SUBMISSIONS
        elif asked.get("outcome"):
            raise forms.ValidationError("To filter by outcome, also name the bot or owner that won or lost.")

    def search(self) -> dict[str, Any]:
        """The arguments of `find_matches`."""
        asked = self.cleaned_data
        return {
            **{name: asked[name] or None for name in ("game", "status", "outcome", "before")},
            "fault": asked["fault"],
            "submissions": self.submissions,
            "event": asked["ladder"] and asked["ladder"].matches.all(),
        }
