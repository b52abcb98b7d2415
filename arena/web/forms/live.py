"""Setting a table for a live match, and the fields of what its page's script sends."""

from contextlib import suppress
from typing import Any

from django import forms
from django.http import QueryDict

from arena.live import starting
from arena.live.models import LiveMatch
from arena.live.opponents import default_opponent, opponents_offered
from arena.live.players import Player
from arena.web.forms.fields import IdField
from arena.web.rendering.feedback import refusals_on
from engines import Game

OPEN_SEAT = "friend"
LARGEST = 2**31 - 1


class OpponentField(IdField):
    """A submission's id, or None for an open seat. `start` checks it, so a stale choice gets its reason."""

    def clean(self, value: Any) -> Any:
        return None if value == OPEN_SEAT else super().clean(value)


class TableForm(forms.Form):
    """`wanted` is the address's query, which overrides the defaults. Its `against` fills every other seat."""

    players = forms.TypedChoiceField(coerce=int)
    seat = forms.TypedChoiceField(label="Your seat", coerce=int, required=False, empty_value=None)

    def __init__(self, player: Player, game: Game[Any], wanted: QueryDict, data: QueryDict | None) -> None:
        super().__init__(data)
        self.player, self.game = player, game
        seats = range(game.players[-1])
        self.fields["players"].choices = [(size, size) for size in game.players]  # type: ignore[attr-defined]
        self.fields["seat"].choices = [("", "Any"), *((seat, f"Seat {seat}") for seat in seats)]  # type: ignore[attr-defined]

        usual = wanted.get("against", default_opponent(game.slug).pk)
        opponents = {f"opponent_{number}": usual for number in seats[1:]}
        defaults = {"players": game.usual_players, "seat": "", **opponents}
        self.initial = {name: wanted.get(name, default) for name, default in defaults.items()}
        choices = self._choices({str((data or self.initial).get(name)) for name in opponents})
        for number, name in enumerate(opponents, 1):
            self.fields[name] = OpponentField(
                label=f"Opponent {number}", widget=forms.Select(choices=choices)
            )

    def _choices(self, chosen: set[str]) -> list[tuple[str, Any]]:
        """What is chosen is always listed. Otherwise a browser would send the first bot in its place."""
        user, ids = self.player.user, []
        for each in chosen:
            with suppress(forms.ValidationError):
                ids.append(IdField().clean(each))
        offered = opponents_offered(self.player, self.game.slug, also=ids)
        own = user.owner_ids if user else ()
        others = [each for each in offered if not each.owner.is_house and each.owner_id not in own]
        groups: dict[str, list[tuple[object, str]]] = {
            "House bots": [(each.pk, each.bot.name) for each in offered if each.owner.is_house],
            "People": [(OPEN_SEAT, "A friend, by a link")] if user or OPEN_SEAT in chosen else [],
            "Yours": [(each.pk, str(each)) for each in offered if each.owner_id in own],
            "Other owners'": [(each.pk, f"{each}, by {each.owner}") for each in others],
        }
        return [group for group in groups.items() if group[1]]

    def opponents(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("opponent_")]

    def clean(self) -> None:
        """The opponents for whom the table has no room are ignored, whatever they are."""
        for field in self.opponents()[self.cleaned_data.get("players", 1) - 1 :]:
            self.errors.pop(field.name, None)

    def save(self) -> LiveMatch | None:
        """None if it was refused. The form then says why."""
        given = self.cleaned_data
        opponents = [given[field.name] for field in self.opponents()[: given["players"] - 1]]
        with refusals_on(self):
            return starting.start(self.player, self.game.slug, opponents, given["seat"])
        return None


class TurnForm(forms.Form):
    turn = forms.IntegerField(min_value=0, max_value=LARGEST, widget=forms.HiddenInput)


class MoveForm(TurnForm):
    move = forms.CharField(strip=False)


class SeatForm(forms.Form):
    seat = forms.IntegerField(min_value=0, max_value=LARGEST)


class HeldForm(forms.Form):
    """What the page holds already: the state's version, and the frames of an epoch up to `since`."""

    after = forms.IntegerField(min_value=0, max_value=LARGEST, required=False)
    epoch = forms.IntegerField(min_value=0, max_value=LARGEST, required=False)
    since = forms.IntegerField(min_value=0, max_value=LARGEST, required=False)
