"""Guesses the hidden cards, so that a bot has a full state to search on."""

from collections.abc import Sequence
from random import Random

from engines.events import Json
from engines.kyoto_protocol.cards import count_cards
from engines.kyoto_protocol.state import KyotoState
from engines.kyoto_protocol.tables import FUELS, Counts, Tables


def _counts(by_name: dict[str, int]) -> Counts:
    return tuple([by_name[name] for name in FUELS])


def _known_hands(view: Json, events: Sequence[Json]) -> list[Counts]:
    """The cards each seat must hold: those seen taken, less those that may since have been played."""
    known = [dict.fromkeys(FUELS, 0) for _ in view["players"]]
    for event in events:
        if event["type"] == "take":
            known[event["seat"]][event["fuel"]] += 1
        elif event["type"] == "play":
            hand = known[event["seat"]]
            hand[event["fuel"]] = max(0, hand[event["fuel"]] - event["count"])
    return [_counts(player["hand"] or hand) for player, hand in zip(view["players"], known, strict=True)]


def sample(view: Json, rng: Random, events: Sequence[Json], tables: Tables) -> KyotoState:
    seats = view["players"]
    offer = count_cards([FUELS.index(name) for name in view["offer"]])
    gone = _counts(view["gone"])
    up = [_counts(player["up"]) for player in seats]
    down = [_counts(player["down"]) for player in seats]
    known = _known_hands(view, events)

    # Shuffle every card that the seat cannot place, and deal them to the other hands and the decks.
    placed = map(sum, zip(offer, gone, *up, *down, *known, strict=True))
    unseen = [fuel for fuel, count in enumerate(placed) for _ in range(tables.cards[fuel] - count)]
    rng.shuffle(unseen)
    hands = []
    for player, hand in zip(seats, known, strict=True):
        guessed = count_cards([unseen.pop() for _ in range(player["hand_size"] - sum(hand))])
        hands.append(tuple(map(sum, zip(hand, guessed, strict=True))))
    decks = tuple(tuple([unseen.pop() for _ in range(size)]) for size in view["decks"])

    # These decks hold only the cards that are still to come, so none of them counts as drawn.
    state = KyotoState(tables, len(seats), decks)
    state.round, state.seat, state.turns_left = view["round"], view["to_move"], view["turns_left"]
    state.drawn, state.offer, state.gone = 0, offer, gone
    state.hands, state.up, state.down = hands, up, down
    state.shortfall = [player["shortfall_penalties"] for player in seats]
    state.pollution = [player["pollution_penalties"] for player in seats]
    return state
