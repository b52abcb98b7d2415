from typing import Any

from django import forms

from arena.accounts.models import User
from arena.ladders.queries import best_rated
from arena.submissions.models import Bot, Submission
from arena.trials.challenges import MOST_DEALS, MOST_OFFERED, challenge, opponents_offered
from arena.trials.models import Challenge
from arena.web.forms.fields import IdField
from arena.web.rendering.feedback import refusals_on
from engines import GAMES


class ChallengeForm(forms.Form):
    """Opened from a bot's page. The bot is preselected: as the challenger if it is the asker's, or else as an
    opponent.

    The form does not check the choices. `challenge` does, so a stale choice is refused with its reason.
    """

    submission = IdField(label="Your bot", widget=forms.Select)
    deals = forms.IntegerField(
        min_value=1,
        max_value=MOST_DEALS,
        initial=2,
        help_text="Each deal is played once from every seat, so that nobody has the better cards.",
    )

    def __init__(self, asker: User, bot: Bot, own: list[Submission], *args: Any) -> None:
        super().__init__(*args)
        self.asker = asker
        game, others = GAMES[bot.game], opponents_offered(asker, bot, best_rated(bot.game, MOST_OFFERED))
        house = [each for each in others if each.owner.is_house]
        mine = [(each.pk, f"{each}, by {each.owner}" if each.owner.is_team else str(each)) for each in own]
        groups = {
            "Other owners'": [(each.pk, f"{each}, by {each.owner}") for each in others if each not in house],
            "House bots": [(each.pk, each.bot.name) for each in house],
            "Yours": mine,
        }
        choices = [("", "Nobody"), *(group for group in groups.items() if group[1])]
        self.fields["submission"].widget = forms.Select(choices=mine)
        self.initial["submission"] = bot.current_id if bot.owner_id in asker.owner_ids else own[0].pk

        seated = [each.pk for each in others if each.bot_id == bot.pk]
        seated += [each.pk for each in house] * game.usual_players
        for number in range(1, game.players[-1]):
            self.fields[f"opponent_{number}"] = IdField(
                label=f"Opponent {number}",
                required=False,
                widget=forms.Select(choices=choices),
                initial=seated.pop(0) if seated and number < game.usual_players else None,
            )

    def opponents(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("opponent_")]

    def save(self) -> Challenge | None:
        """None if it was refused. The form then says why."""
        given = self.cleaned_data
        opponents = [given[field.name] for field in self.opponents() if given[field.name]]
        with refusals_on(self):
            return challenge(self.asker, given["submission"], opponents, given["deals"])
        return None
