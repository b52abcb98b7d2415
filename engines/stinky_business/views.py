"""What a seat may see (R20), and what a finished replay shows. rules.md explains each field."""

from collections import Counter
from collections.abc import Iterable

from engines.events import Json
from engines.game import check_viewer
from engines.stinky_business.position import LOAD, OVER, RECYCLE, Position
from engines.stinky_business.scoring import points
from engines.stinky_business.tables import SECTORS


def view(state: Position, you: int | None) -> Json:
    check_viewer(you, state.players)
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
        "discards": _counted(state.discards),
        "sectors": _sectors(state),
        "incinerators": [
            {"owner": state.incinerators[space.index], "cost": space.cost} for space in tables.spaces
        ],
        "burn_rate": state.burn_rate(),
        "tokens": {
            token.type: {"price": token.price, "supply": state.supply[token.index], "spaces": token.spaces}
            for token in tables.tokens
        },
        "cards": {
            name: {"type": card.type, "value": card.value, "golden": card.golden, "points": card.points}
            for name, card in tables.cards.items()
        },
        "players": [
            _player(state, seat, seat == you or state.phase == OVER) for seat in range(state.players)
        ],
    }


def _counted(cards: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(cards).items()))


def _sectors(state: Position) -> Json:
    sectors: Json = {
        sector.name: {
            "size": len(state.piles[sector.index]),
            "cards": None,
            "locked": not state.unlocked[sector.index],
            "unlock_cost": sector.unlock_cost,
            "plant_cost": sector.plant_cost,
            "full_row_points": sector.full_row_points,
            "rows": [
                {"owner": state.owners[row.index], "plants": state.plants[row.index], "draws": [*row.draws]}
                for row in sector.rows
            ],
        }
        for sector in state.tables.sectors
    }
    if state.phase == LOAD:  # Everyone saw sector III at incineration.
        sectors["III"]["cards"] = sorted(state.piles[2])
    return sectors


def _player(state: Position, seat: int, hand_shown: bool) -> Json:
    hand, boards = state.hands[seat], {}
    for token in state.tables.tokens:
        board = state.boards[seat][token.index]
        boards[token.type] = {
            "capacity": board.capacity,
            "multiplier": board.multiplier,
            "cards": [*board.cards],
            "income": state.income(board) if board.cards else 0,
        }
    return {
        "money": state.money[seat],
        "markers": state.markers[seat],
        "declared": state.declared[seat],
        "hand": [*hand] if hand_shown else None,
        "hand_size": len(hand),
        "landfill": [*state.landfills[seat]],
        "boards": boards,
        "points": sum(points(state, seat, hand if hand_shown else ()).values()),
    }


def reveal(state: Position) -> Json:
    everything = view(state, None)
    everything["drawn"] = list(state.drawn)
    everything["discards"] = _counted([*state.discards, *state.surplus])
    everything["players"] = [_player(state, seat, True) for seat in range(state.players)]
    for name, pile in zip(SECTORS, state.piles, strict=True):
        everything["sectors"][name]["cards"] = sorted(pile)
    everything["deck_cards"] = list(state.deck)
    everything["golden_cards"] = list(state.golden)
    return everything
