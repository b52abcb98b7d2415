"""The table as one seat sees it (R20)."""

from collections import Counter

from engines.events import Json
from engines.stinky_business.position import LOAD, OVER, RECYCLE, Position
from engines.stinky_business.scoring import points
from engines.stinky_business.tables import SECTORS


def view(state: Position, you: int | None) -> Json:
    tables = state.tables
    row = tables.rows[state.row]
    return {
        "you": you,
        "to_move": state.seat,
        "round": state.round,
        "rounds": tables.rounds,
        "leader": state.order[0],
        "phase": state.phase,
        "drawn": list(state.drawn) if you == state.seat or not state.drawn else None,
        "drawn_size": len(state.drawn),
        "recycling": {"sector": SECTORS[row.sector], "row": row.number} if state.phase == RECYCLE else None,
        "limited_bought": state.limited_bought,
        "deck_size": len(state.deck),
        "golden_size": len(state.golden),
        "discard_size": len(state.discards) + len(state.surplus),
        "discards": dict(Counter(sorted(state.discards))),
        "sectors": _sectors(state),
        "incinerators": [
            {"owner": owner, "cost": space.cost}
            for space, owner in zip(tables.spaces, state.incinerators, strict=True)
        ],
        "burn_rate": state.burn_rate(),
        "tokens": {
            token.type: {"price": token.price, "supply": left, "spaces": token.spaces}
            for token, left in zip(tables.tokens, state.supply, strict=True)
        },
        "cards": {
            name: {"type": card.type, "value": card.value, "golden": card.golden, "points": card.points}
            for name, card in tables.cards.items()
        },
        "players": [
            _player(state, seat, seat == you or state.phase == OVER) for seat in range(state.players)
        ],
    }


def _sectors(state: Position) -> Json:
    sectors: list[Json] = [
        {
            "size": len(pile),
            "cards": None,
            "locked": not unlocked,
            "unlock_cost": sector.unlock_cost,
            "plant_cost": sector.plant_cost,
            "full_row_points": sector.full_row_points,
            "rows": [],
        }
        for sector, pile, unlocked in zip(state.tables.sectors, state.piles, state.unlocked, strict=True)
    ]
    for row, owner, plants in zip(state.tables.rows, state.owners, state.plants, strict=True):
        sectors[row.sector]["rows"].append({"owner": owner, "plants": plants, "draws": list(row.draws)})
    if state.phase == LOAD:  # everyone saw sector III at incineration
        sectors[2]["cards"] = sorted(state.piles[2])
    return dict(zip(SECTORS, sectors, strict=True))


def _player(state: Position, seat: int, hand_shown: bool) -> Json:
    hand = state.hands[seat]
    return {
        "money": state.money[seat],
        "markers": state.markers[seat],
        "declared": state.declared[seat],
        "hand": list(hand) if hand_shown else None,
        "hand_size": len(hand),
        "landfill": list(state.landfills[seat]),
        "boards": {
            token.type: {
                "capacity": board.capacity,
                "multiplier": board.multiplier,
                "cards": list(board.cards),
                "income": state.income(board) if board.cards else 0,
            }
            for token, board in zip(state.tables.tokens, state.boards[seat], strict=True)
        },
        "points": sum(points(state, seat, hand if hand_shown else ()).values()),
    }


def reveal(state: Position) -> Json:
    everything = view(state, None)
    everything["drawn"] = list(state.drawn)
    everything["discards"] = dict(Counter(sorted([*state.discards, *state.surplus])))
    everything["players"] = [_player(state, seat, True) for seat in range(state.players)]
    for name, pile in zip(SECTORS, state.piles, strict=True):
        everything["sectors"][name]["cards"] = sorted(pile)
    everything["deck_cards"] = list(state.deck)
    everything["golden_cards"] = list(state.golden)
    return everything
