"""Positions made to order. They hold only the cards that a test names."""

from engines import GAMES
from engines.stinky_business.position import Board, replaced, turn_order
from engines.stinky_business.state import StinkyState
from engines.stinky_business.tables import RECYCLABLES

GAME = GAMES["stinky-business"]
FIRST_ROW = {"I": 0, "II": 3, "III": 7}


def scene(players=2, phase="litter", round=1, **fields):
    """The round's leader is to decide."""
    state = StinkyState(GAME.components.tables, players, seed=1)
    state.round, state.phase = round, phase
    state.order, state.seats_after = turn_order(round, players)
    state.seat = state.order[0]
    state.golden = ("golden glass 7",) * 10
    state.deck = ("bio 1",) * 40
    if phase == "buy":
        state.declared = ["invest"] * players
    for name, value in fields.items():
        setattr(state, name, value)
    state.deck, state.discards, state.drawn = list(state.deck), list(state.discards), sorted(state.drawn)
    state.piles = [list(pile) for pile in state.piles]
    return state


def give_board(state, seat, type, capacity, multiplier=1, cards=()):
    state.set_board(seat, RECYCLABLES.index(type), Board(capacity, multiplier, cards))


def give_row(state, seat, sector, row, plants):
    index = FIRST_ROW[sector] + row - 1
    state.owners = replaced(state.owners, index, seat)
    state.plants = replaced(state.plants, index, plants)


def play(state, *moves):
    """The events of all the moves, with nothing hidden."""
    return [event.reveal() for move in moves for event in state.apply(move)]


def all_resign(state):
    return play(state, *["resign"] * state.players)


def of_type(events, type):
    return [event for event in events if event["type"] == type]


def sizes(state):
    view = state.view(None)
    return view["deck_size"], view["discard_size"], view["sectors"]["I"]["size"], view["golden_size"]
