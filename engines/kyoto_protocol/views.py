"""What a seat may see, and what a finished replay shows. rules.md explains each field."""

from typing import TYPE_CHECKING

from engines.events import Json
from engines.game import check_viewer
from engines.kyoto_protocol.cards import by_name, names
from engines.kyoto_protocol.tables import FUELS

if TYPE_CHECKING:
    from engines.kyoto_protocol.state import KyotoState


def view(state: "KyotoState", seat: int | None) -> Json:
    check_viewer(seat, state.players)
    return {
        "you": seat,
        "to_move": state.seat,
        "round": state.round,
        "turns_left": state.turns_left,
        "goal": state.goal,
        "fines": by_name(state.tables.fines[state.round - 1]),
        "leaders": dict(zip(FUELS, state.leaders(), strict=True)),
        "offer": names(state.offer),
        "decks": [len(deck) for deck in state.undrawn()],
        "gone": by_name(state.gone),
        "players": [
            {
                "hand": by_name(state.hands[other]) if other == seat else None,
                "hand_size": sum(state.hands[other]),
                "up": by_name(state.up[other]),
                "down": by_name(state.down[other]),
                "production": sum(state.up[other]),
                "shortfall_penalties": state.shortfall[other],
                "pollution_penalties": state.pollution[other],
            }
            for other in range(state.players)
        ],
    }


def reveal(state: "KyotoState") -> Json:
    everything = view(state, None)
    for player, hand in zip(everything["players"], state.hands, strict=True):
        player["hand"] = by_name(hand)
    everything["deck_cards"] = [[FUELS[fuel] for fuel in deck] for deck in state.undrawn()]
    return everything
