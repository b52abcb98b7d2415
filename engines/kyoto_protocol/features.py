"""Views and moves as numbers, for training. Trained weights depend on this, so version 1 never changes."""

from engines.encoding import Bag, BySeat, Encoding, Listed, Maybe, Number, OneOf, Record, Seats, each
from engines.kyoto_protocol.moves import DRAW, FLIPS, PASS, PLAYS, TAKES
from engines.kyoto_protocol.tables import FUELS, ROUNDS, Tables


def version_1(players: int, tables: Tables) -> Encoding:
    by_fuel = each(FUELS, Number())
    player = Record(
        hand=Maybe(by_fuel),
        hand_size=Number(),
        up=by_fuel,
        down=by_fuel,
        production=Number(),
        shortfall_penalties=Number(),
        pollution_penalties=Number(),
    )
    fields = {
        "round": OneOf(range(1, ROUNDS + 1)),
        "turns_left": Maybe(Number()),
        "goal": Number(),
        "fines": by_fuel,
        "leaders": each(FUELS, Bag(Seats(players))),
        "offer": Bag(FUELS),
        "decks": Listed([Number()] * ROUNDS),
        "gone": by_fuel,
        "players": BySeat(players, player),
    }
    plays = [move for move, (fuel, count) in PLAYS.items() if count <= tables.cards[fuel]]
    return Encoding(players, fields, [*TAKES, DRAW, *plays, *FLIPS, PASS])
