"""What may be seen. Only strategy cards, the decks' order and the first player order are ever hidden."""

from functools import lru_cache
from operator import attrgetter

from engines.events import Json
from engines.titans_of_industry.goods import GOODS, Goods, counts, goods_in
from engines.titans_of_industry.position import SITES, Position
from engines.titans_of_industry.scoring import final_points, strategy_points
from engines.titans_of_industry.year_end import UPKEEP_YEARS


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
        "market": [card.id for card in position.market.values()],
        "passes": position.passes,
        "discarded": _discarded(position),
        "decks": {
            "factory": len(factories),
            "business": len(businesses),
            "strategy": len(position.strategy_deck),
        },
        "piles": position.piles.copy(),
        "spaces": position.spaces.copy(),
        "training": [list(spot) for spot in position.training],
        "temp_worker": position.temp_worker,
        "producible": list(goods_in(position.producible)),
        "card": position.card and position.card.id,
        "currency": position.currency,
        "boosted": position.boosted and position.boosted.id,
        "allowance": [{"card": card.id, "sets": sets} for card, sets in position.allowance.items()],
        "services": list(position.services),
        "players": [_player(position, other, over or other == seat) for other in range(len(position.order))],
    }


def _discarded(position: Position) -> list[str]:
    """In the order of the component set."""
    return [card.id for card in sorted(position.discarded, key=attrgetter("number"))]


@lru_cache(maxsize=256)
def _all_seven(goods: Goods) -> dict[str, int]:
    return dict(zip(GOODS, counts(goods), strict=True))


def _player(position: Position, seat: int, secrets_shown: bool) -> Json:
    # A view is built at every decision, so one pass over the stacks both lists them and adds their points.
    stacks, buildings, upgrades, workers = [], 0, 0, position.workers
    for site in SITES[seat]:
        if not (cards := position.stacks[site]):
            break
        covered, chit = [], position.chits[site]
        for card in cards:
            covered.append(card.id)
            buildings += card.vp
        upgrades += chit
        crew = [*workers[card]] if card in workers else []
        stacks.append({"top": covered.pop(), "covered": covered, "upgraded": chit == 1, "workers": crew})
    rent, sales = position.rent[seat], position.sales[seat]
    player: Json = {
        "score": buildings + upgrades + rent + sales,
        "points": {"buildings": buildings, "upgrades": upgrades, "rent": rent, "sales": sales},
        "cash": position.cash[seat],
        "loans": position.loans[seat],
        "upkeep": position.upkeep[seat],
        "goods": _all_seven(position.goods[seat]).copy(),
        "hired": position.hired[seat],
        "hand": position.hand[seat],
        "stacks": stacks,
        "strategy_count": len(position.strategies[seat]),
        "drawn_count": len(position.drawn[seat]),
        "strategies": None,
        "drawn": None,
        "total": None,
    }
    if secrets_shown:
        _show_secrets(position, seat, player)
    return player


def _show_secrets(position: Position, seat: int, player: Json) -> None:
    points, goods_left = strategy_points(position, seat)
    cards = zip(position.strategies[seat], points, strict=True)
    player["strategies"] = [{"card": card.id, "points": worth} for card, worth in cards]
    player["drawn"] = [card.id for card in position.drawn[seat]]
    player["total"] = player["score"] + sum(final_points(position, seat, points, goods_left).values())


def reveal(position: Position) -> Json:
    everything = view(position, None)
    everything["order"] = list(position.order)
    for seat, player in enumerate(everything["players"]):
        _show_secrets(position, seat, player)
    factories, businesses = position.decks
    everything["deck_cards"] = {
        "factory": [card.id for card in factories],
        "business": [card.id for card in businesses],
        "strategy": [card.id for card in position.strategy_deck],
    }
    return everything
