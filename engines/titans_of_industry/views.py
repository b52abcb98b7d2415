"""What may be seen. Only strategy cards, the decks' order and the first player order are ever hidden."""

from engines.events import Json
from engines.titans_of_industry.goods import GOODS
from engines.titans_of_industry.placement import SPACES, producible
from engines.titans_of_industry.position import PILES, Position
from engines.titans_of_industry.scoring import strategy_points, tally, track_points
from engines.titans_of_industry.tables import Building
from engines.titans_of_industry.year_end import UPKEEP_YEARS, upkeep_of


def discarded(position: Position) -> list[Building]:
    """The cards that were turned up and not bought."""
    factories, businesses = position.decks
    in_play = {*factories, *businesses, *position.market, position.card}
    in_play.update([card for stacks in position.stacks for stack in stacks for card in stack.cards])
    return [
        card for deck in position.tables.decks[len(position.order)] for card in deck if card not in in_play
    ]


def view(position: Position, seat: int | None) -> Json:
    over = position.seat is None
    factories, businesses = position.decks
    return {
        "you": seat,
        "to_move": position.seat,
        "year": position.year,
        "phase": position.phase,
        "decision": None if over else position.decision,
        "order": [] if position.phase == "setup" else list(position.order),
        "upkeep_years": [year for year in UPKEEP_YEARS if year >= position.year],
        "market": [card.id for card in position.market],
        "passes": position.passes,
        "discarded": [card.id for card in discarded(position)],
        "decks": {
            "factory": len(factories),
            "business": len(businesses),
            "strategy": len(position.strategy_deck),
        },
        "piles": dict(zip(PILES, position.piles, strict=True)),
        "spaces": {space: position.spaces.get(space) for space in SPACES},
        "training": [list(spot) for spot in position.training],
        "temp_worker": position.temp_worker,
        "producible": list(producible(position)),
        "card": position.card and position.card.id,
        "currency": position.currency,
        "boosted": position.boosted and position.boosted.id,
        "allowance": [{"card": card.id, "sets": sets} for card, sets in position.allowance.items()],
        "services": list(position.services),
        "players": [_player(position, other, over or other == seat) for other in range(len(position.order))],
    }


def _player(position: Position, seat: int, open_handed: bool) -> Json:
    points = track_points(position, seat)
    return {
        "score": sum(points.values()),
        "points": points,
        "cash": position.cash[seat],
        "loans": position.loans[seat],
        "upkeep": upkeep_of(position, seat),
        "goods": dict(zip(GOODS, position.goods[seat], strict=True)),
        "hired": position.hired[seat],
        "hand": position.hand[seat],
        "stacks": [
            {
                "top": stack.top.id,
                "covered": [card.id for card in stack.cards[:-1]],
                "upgraded": stack.upgraded,
                "workers": list(position.workers.get(stack.top, ())),
            }
            for stack in position.stacks[seat]
        ],
        "strategy_count": len(position.strategies[seat]),
        "drawn_count": len(position.drawn[seat]),
        **(_secrets(position, seat) if open_handed else {"strategies": None, "drawn": None, "total": None}),
    }


def _secrets(position: Position, seat: int) -> Json:
    cards = zip(position.strategies[seat], strategy_points(position, seat)[0], strict=True)
    return {
        "strategies": [{"card": card.id, "points": points} for card, points in cards],
        "drawn": [card.id for card in position.drawn[seat]],
        "total": sum(tally(position, seat).values()),
    }


def reveal(position: Position) -> Json:
    everything = view(position, None)
    everything["order"] = list(position.order)
    for seat, player in enumerate(everything["players"]):
        player.update(_secrets(position, seat))
    factories, businesses = position.decks
    everything["deck_cards"] = {
        "factory": [card.id for card in factories],
        "business": [card.id for card in businesses],
        "strategy": [card.id for card in position.strategy_deck],
    }
    return everything
