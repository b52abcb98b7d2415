"""Rebuilds a position from a view and guesses what it hides, so that a bot has a full state to search on."""

from collections.abc import Sequence
from itertools import permutations
from operator import attrgetter
from random import Random

from engines.events import Json
from engines.titans_of_industry.goods import count_goods
from engines.titans_of_industry.moves import PILES, SPACES
from engines.titans_of_industry.position import SITES
from engines.titans_of_industry.state import TitansState
from engines.titans_of_industry.strategy_cards import DRAWN
from engines.titans_of_industry.tables import STRATEGY_CARDS, Building, Strategy, Tables

Slots = tuple[str | None, ...]
"""Strategy cards by id, with None for each one that the seat cannot name."""
Layout = dict[tuple[str, int], Slots]
"""Where the strategy cards lie: in the deck, or `kept` or `drawn` by a seat."""
DECK = ("deck", 0)


def sample(view: Json, rng: Random, events: Sequence[Json], tables: Tables) -> TitansState:
    players = len(view["players"])
    order = view["order"] or rng.sample(range(players), players)
    state = TitansState(tables, _building_decks(view, rng, tables), (), tuple(order))
    _copy_public(view, state)
    cards = _strategy_cards(view, rng, events, tables)
    state.strategy_deck = cards[DECK]
    state.strategies = [cards["kept", seat] for seat in range(players)]
    state.drawn = [cards["drawn", seat] for seat in range(players)]
    state.resume()
    return state


def _copy_public(view: Json, state: TitansState) -> None:
    """Lays out everything that all seats can see."""
    card = state.tables.buildings
    state.year, state.phase, state.passes = view["year"], view["phase"], view["passes"]
    state.seat, state.decision = view["to_move"], view["decision"] or ""
    state.market = {card[id].moves.buy: card[id] for id in view["market"]}
    state.discarded = tuple([card[id] for id in view["discarded"]])
    state.piles = {pile: view["piles"][pile] for pile in PILES}
    state.spaces = {space: view["spaces"][space] for space in SPACES}
    state.training = tuple(view["training"][0]), tuple(view["training"][1])
    state.temp_worker, state.currency = view["temp_worker"], view["currency"]
    state.card, state.boosted = card.get(view["card"]), card.get(view["boosted"])
    state.allowance = {card[entry["card"]]: entry["sets"] for entry in view["allowance"]}
    state.services = tuple(view["services"])
    for seat, player in enumerate(view["players"]):
        state.cash[seat], state.loans[seat] = player["cash"], player["loans"]
        state.upkeep[seat] = player["upkeep"]
        state.hired[seat], state.hand[seat] = player["hired"], player["hand"]
        state.rent[seat], state.sales[seat] = player["points"]["rent"], player["points"]["sales"]
        state.goods[seat] = count_goods(player["goods"].items())
        for site, stack in zip(SITES[seat], player["stacks"], strict=False):
            state.stacks[site] = tuple([card[id] for id in (*stack["covered"], stack["top"])])
            state.chits[site] = int(stack["upgraded"])
            if stack["workers"]:
                state.workers[card[stack["top"]]] = tuple(stack["workers"])


def _building_decks(view: Json, rng: Random, tables: Tables) -> tuple[tuple[Building, ...], ...]:
    """Shuffles the building cards that have not been seen, and puts the lower levels on top."""
    seen = {*view["market"], *view["discarded"], view["card"]}
    for player in view["players"]:
        for stack in player["stacks"]:
            seen.update(stack["covered"], [stack["top"]])
    decks = [[card for card in deck if card.id not in seen] for deck in tables.decks[len(view["players"])]]
    for deck in decks:
        rng.shuffle(deck)
    return tuple([tuple(sorted(deck, key=attrgetter("level"))) for deck in decks])


def _strategy_cards(
    view: Json, rng: Random, events: Sequence[Json], tables: Tables
) -> dict[tuple[str, int], tuple[Strategy, ...]]:
    """Puts the strategy cards that the seat knows of in their places, and deals the rest at random."""
    layout: Layout = {DECK: (None,) * view["decks"]["strategy"]}
    for seat, player in enumerate(view["players"]):
        kept = player["strategies"] and [entry["card"] for entry in player["strategies"]]
        layout["kept", seat] = tuple(kept or [None] * player["strategy_count"])
        layout["drawn", seat] = tuple(player["drawn"] or [None] * player["drawn_count"])

    # The seat remembers the cards it put under the deck. A history that does not fit the view is ignored.
    if steps := [event for event in events if event["type"] in ("draw_strategy", "keep")]:
        start: Layout = {**dict.fromkeys(layout, ()), DECK: (None,) * STRATEGY_CARDS}
        layout = _retrace(start, steps, layout, rng) or layout

    placed = {id for slots in layout.values() for id in slots}
    unseen = [id for id in tables.strategies if id not in placed]
    rng.shuffle(unseen)
    return {
        place: tuple([tables.strategies[id or unseen.pop()] for id in slots])
        for place, slots in layout.items()
    }


def _retrace(layout: Layout, steps: Sequence[Json], now: Layout, rng: Random) -> Layout | None:
    """Follows the known cards through every draw and keep, or gives None if they cannot end as `now`.

    Where another seat chose among known cards, it guesses the choice, and backtracks if that proves wrong.
    """
    if not steps:
        for place, slots in now.items():
            if len(slots) != len(layout[place]) or not _identify(layout, place, slots):
                return None
        return layout

    step, deck = steps[0], layout[DECK]
    kept, drawn = ("kept", step["seat"]), ("drawn", step["seat"])
    if step["type"] == "draw_strategy":
        layout = {**layout, DECK: deck[DRAWN:], drawn: deck[:DRAWN]}
        fits = len(deck) >= DRAWN and _identify(layout, drawn, step.get("cards", [None] * DRAWN))
        return _retrace(layout, steps[1:], now, rng) if fits else None

    if "card" in step:
        choices = [(step["card"], *step["returned"])]
    else:
        choices = list(dict.fromkeys(permutations(layout[drawn])))
        rng.shuffle(choices)
    for choice in choices:
        chosen = {**layout, DECK: deck + choice[1:], kept: layout[kept] + choice[:1], drawn: ()}
        if found := _retrace(chosen, steps[1:], now, rng):
            return found
    return None


def _identify(layout: Layout, place: tuple[str, int], seen: Sequence[str | None]) -> bool:
    """Writes in the cards seen at that place, unless the layout contradicts them."""
    if any(seen):
        for known, id in zip(layout[place], seen, strict=True):
            if known != id and (known or any(id in slots for slots in layout.values())):
                return False
        layout[place] = tuple(seen)
    return True
