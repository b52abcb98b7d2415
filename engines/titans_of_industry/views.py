"""What may be seen. Only strategy cards, the decks' order and the first player order are ever hidden."""

from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import Any

from engines.events import Json
from engines.parts import Part, built
from engines.titans_of_industry.goods import GOODS, Goods, counts, goods_in
from engines.titans_of_industry.position import SITES, Position, Seats
from engines.titans_of_industry.scoring import final_points, strategy_points
from engines.titans_of_industry.tables import Building
from engines.titans_of_industry.year_end import UPKEEP_YEARS

Stacks = tuple[tuple[Building, ...], ...]
Crews = tuple[Seats | None, ...]
"""The workers on each stack's top card, or None."""

_top, _id = itemgetter(-1), attrgetter("id")


def view(position: Position, seat: int | None, part: Part = built) -> Json:
    over = position.seat is None
    factories, businesses = position.decks
    return {
        "you": seat,
        "to_move": position.seat,
        "year": position.year,
        "phase": position.phase,
        "decision": None if over else position.decision,
        "order": [] if position.phase == "setup" else list(position.order),
        "upkeep_years": part(_upkeep_years, position.year),
        "market": list(map(_id, position.market.values())),
        "passes": position.passes,
        "discarded": part(_discarded, position.discarded),
        "decks": {
            "factory": len(factories),
            "business": len(businesses),
            "strategy": len(position.strategy_deck),
        },
        "piles": position.piles.copy(),
        "spaces": position.spaces.copy(),
        "training": list(map(list, position.training)),
        "temp_worker": position.temp_worker,
        "producible": list(goods_in(position.producible)),
        "card": position.card and position.card.id,
        "currency": position.currency,
        "boosted": position.boosted and position.boosted.id,
        "allowance": [{"card": card.id, "sets": sets} for card, sets in position.allowance.items()],
        "services": list(position.services),
        "players": [
            _player(position, other, over or other == seat, part) for other in range(len(position.order))
        ],
    }


def _upkeep_years(now: int) -> list[int]:
    return [year for year in UPKEEP_YEARS if year >= now]


def _discarded(cards: tuple[Building, ...]) -> list[str]:
    """In the order of the component set."""
    return [card.id for card in sorted(cards, key=attrgetter("number"))]


def _player(position: Position, seat: int, secrets_shown: bool, part: Part) -> Any:
    sites = slice(SITES[seat].start, SITES[seat].stop)
    stacks = tuple(filter(None, position.stacks[sites]))
    crews = tuple(map(position.workers.get, map(_top, stacks)))
    public = (
        (stacks, tuple(position.chits[sites]), crews),
        (position.rent[seat], position.sales[seat]),
        (position.cash[seat], position.loans[seat], position.upkeep[seat], position.goods[seat]),
        (position.hired[seat], position.hand[seat]),
        (len(position.strategies[seat]), len(position.drawn[seat])),
    )
    if not secrets_shown:
        return part(_company, *public, part)
    player = _company(*public, part)
    _show_secrets(position, seat, player)
    return player


def _company(
    sites: tuple[Stacks, tuple[int, ...], Crews],
    earned: tuple[int, int],
    finances: tuple[int, int, int, Goods],
    workers: tuple[int, int],
    secret_cards: tuple[int, int],
    part: Part,
) -> Json:
    """What everyone sees of one player."""
    (stacks, chits, _), (rent, sales), (cash, loans, upkeep, goods) = sites, earned, finances
    (hired, hand), (strategy_count, drawn_count) = workers, secret_cards
    buildings, upgrades = _building_points(stacks), sum(chits)
    return {
        "score": buildings + upgrades + rent + sales,
        "points": {"buildings": buildings, "upgrades": upgrades, "rent": rent, "sales": sales},
        "cash": cash,
        "loans": loans,
        "upkeep": upkeep,
        "goods": _all_seven(goods).copy(),
        "hired": hired,
        "hand": hand,
        "stacks": part(_stacks, *sites),
        "strategy_count": strategy_count,
        "drawn_count": drawn_count,
        "strategies": None,
        "drawn": None,
        "total": None,
    }


@lru_cache(maxsize=256)
def _building_points(stacks: Stacks) -> int:
    return sum(card.vp for cards in stacks for card in cards)


@lru_cache(maxsize=256)
def _all_seven(goods: Goods) -> dict[str, int]:
    return dict(zip(GOODS, counts(goods), strict=True))


def _stacks(stacks: Stacks, chits: tuple[int, ...], crews: Crews) -> list[Json]:
    listed = []
    for site, cards in enumerate(stacks):
        covered, crew = [*map(_id, cards)], [*(crews[site] or ())]
        listed.append(
            {"top": covered.pop(), "covered": covered, "upgraded": chits[site] == 1, "workers": crew}
        )
    return listed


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
