from typing import Any

from django import forms
from django.db.models import F, Q, QuerySet

from arena.accounts.models import User
from arena.ladders.models import Rating
from arena.refusals import Refused
from arena.submissions.models import Bot, Submission
from arena.trials.challenges import MOST_DEALS, challenge
from arena.trials.models import Challenge
from arena.web.forms.fields import IdField
from engines import GAMES

MOST_OFFERED = 100
"""Of one's own versions, and of the ladder's best. Any other bot is challenged from its own page."""


def own_submissions(asker: User, game: str) -> list[Submission]:
    """Those that can play, the last chosen first."""
    return list(_playable(game).filter(owner=asker).order_by("-chosen_at")[:MOST_OFFERED])


def _playable(game: str) -> QuerySet[Submission]:
    ready = Submission.objects.filter(game=game, status=Submission.Status.READY, bot__retired=False)
    return ready.select_related("bot", "owner").defer("log")


def _others(asker: User, bot: Bot) -> list[Submission]:
    ratings = Rating.objects.filter(
        ladder__game=bot.game, ladder__is_default=True, submission__bot__current=F("submission")
    )
    best = ratings.order_by("-mu").values("submission")[:MOST_OFFERED]
    current = _playable(bot.game).filter(bot__current=F("pk")).exclude(owner=asker)
    wanted = Q(pk__in=best) | Q(owner__is_house=True) | Q(bot=bot)
    return list(current.filter(wanted).order_by("bot__name", "pk"))


class ChallengeForm(forms.Form):
    """Opened from a bot's page: it starts as the challenger if it is the asker's, or else as an opponent.

    The lists only offer. `challenge` decides, so a choice that has gone stale is refused with its reason.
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
        game, others = GAMES[bot.game], _others(asker, bot)
        house = [each for each in others if each.owner.is_house]
        mine = [(each.pk, str(each)) for each in own]
        groups = {
            "Other owners'": [(each.pk, f"{each}, by {each.owner}") for each in others if each not in house],
            "House bots": [(each.pk, each.bot.name) for each in house],
            "Yours": mine,
        }
        choices = [("", "Nobody"), *(group for group in groups.items() if group[1])]
        self.fields["submission"].widget = forms.Select(choices=mine)
        self.initial["submission"] = bot.current_id if bot.owner_id == asker.pk else own[0].pk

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
        try:
            return challenge(self.asker, given["submission"], opponents, given["deals"])
        except Refused as refusal:
            self.add_error(refusal.field if refusal.field in self.fields else None, str(refusal))
            return None
