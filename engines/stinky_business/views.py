"""What a seat may see (R20), and what a finished replay shows. rules.md explains each field."""

from collections.abc import Iterable
from typing import Any

from engines.events import Json
from engines.game import check_viewer
from engines.parts import Part, built
from engines.stinky_business.position import LOAD, OVER, RECYCLE, Board, Position
from engines.stinky_business.scoring import Holdings, holdings_of, points_for
from engines.stinky_business.tables import SECTORS, Pile, Tables


def view(state: Position, you: int | None, part: Part = built) -> Json:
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
        "discards": part(_counted, tuple(state.discards)),
        "sectors": _sectors(state, part),
        "incinerators": part(_incinerators, tables, state.incinerators),
        "burn_rate": state.burn_rate(),
        "tokens": part(_tokens, tables, state.supply),
        "cards": part(_faces, tables),
        "players": [
            _player(state, seat, seat == you or state.phase == OVER, part) for seat in range(state.players)
        ],
    }


def _counted(cards: Iterable[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for card in sorted(cards):
        counts[card] = counts.get(card, 0) + 1
    return counts


def _sectors(state: Position, part: Part) -> Json:
    sectors: Json = {
        sector.name: {
            "size": len(state.piles[sector.index]),
            "cards": None,
            "locked": not state.unlocked[sector.index],
            "unlock_cost": sector.unlock_cost,
            "plant_cost": sector.plant_cost,
            "full_row_points": sector.full_row_points,
            "rows": part(_rows, state.tables, sector.index, state.owners, state.plants),
        }
        for sector in state.tables.sectors
    }
    if state.phase == LOAD:  # Everyone saw sector III at incineration.
        sectors["III"]["cards"] = sorted(state.piles[2])
    return sectors


def _rows(tables: Tables, sector: int, owners: tuple[int | None, ...], plants: tuple[int, ...]) -> list[Json]:
    return [
        {"owner": owners[row.index], "plants": plants[row.index], "draws": [*row.draws]}
        for row in tables.sectors[sector].rows
    ]


def _incinerators(tables: Tables, owners: tuple[int | None, ...]) -> list[Json]:
    return [{"owner": owners[space.index], "cost": space.cost} for space in tables.spaces]


def _tokens(tables: Tables, supply: tuple[int, ...]) -> Json:
    return {
        token.type: {"price": token.price, "supply": supply[token.index], "spaces": token.spaces}
        for token in tables.tokens
    }


def _faces(tables: Tables) -> Json:
    return {
        name: {"type": card.type, "value": card.value, "golden": card.golden, "points": card.points}
        for name, card in tables.cards.items()
    }


def _player(state: Position, seat: int, hand_shown: bool, part: Part) -> Any:
    hand, markers, declared = state.hands[seat], state.markers[seat], state.declared[seat]
    shown = hand if hand_shown else None
    return part(_play_area, state.tables, holdings_of(state, seat), markers, declared, shown, len(hand), part)


def _play_area(
    tables: Tables,
    holdings: Holdings,
    markers: int,
    declared: str | None,
    hand: Pile | None,
    hand_size: int,
    part: Part,
) -> Json:
    money, boards, landfill = holdings[1:4]
    return {
        "money": money,
        "markers": markers,
        "declared": declared,
        "hand": None if hand is None else [*hand],
        "hand_size": hand_size,
        "landfill": [*landfill],
        "boards": part(_boards, tables, boards),
        "points": sum(points_for(tables, holdings, hand or ()).values()),
    }


def _boards(tables: Tables, boards: tuple[Board, ...]) -> Json:
    return {
        token.type: {
            "capacity": board.capacity,
            "multiplier": board.multiplier,
            "cards": [*board.cards],
            "income": board.income(tables) if board.cards else 0,
        }
        for token, board in zip(tables.tokens, boards, strict=True)
    }


def reveal(state: Position) -> Json:
    everything = view(state, None)
    everything["drawn"] = list(state.drawn)
    everything["discards"] = _counted([*state.discards, *state.surplus])
    everything["players"] = [_player(state, seat, True, built) for seat in range(state.players)]
    for name, pile in zip(SECTORS, state.piles, strict=True):
        everything["sectors"][name]["cards"] = sorted(pile)
    everything["deck_cards"] = list(state.deck)
    everything["golden_cards"] = list(state.golden)
    return everything
