"""Positions set up by hand, with the house cards."""

from dataclasses import replace

from engines import GAMES
from engines.titans_of_industry.goods import GOODS, count_goods, named
from engines.titans_of_industry.position import SITES
from engines.titans_of_industry.state import PHASES

GAME = GAMES["titans-of-industry"]
TABLES = GAME.components.tables
CARDS = TABLES.buildings


def with_numbers(numbers):
    return {**GAME.components.data, "numbers": numbers}


def goods(**counts):
    return count_goods(counts.items())


def of_each(count):
    return goods(**dict.fromkeys(GOODS, count))


def held(state, seat):
    return named(state.goods[seat])


def position(
    phase, players=3, stacks=(), workers=None, spaces=None, strategies=(), market=(), numbers=None, **fields
):
    """The first decision of a phase, with the seats in order. Lists by seat may stop short.

    The stack `"F01 B19+"` is B19 on top of F01, with a chit.
    """
    state = GAME.new(players, seed=1)
    if numbers:
        state.tables = replace(TABLES, numbers=GAME.component_set(with_numbers(numbers)).tables.numbers)
    while state.phase == "setup":
        state.apply(state.passive())
    state.order, state.market = tuple(range(players)), {}
    for seat, texts in enumerate(stacks):
        for site, text in zip(SITES[seat], texts, strict=False):
            state.stacks[site] = tuple(CARDS[id] for id in text.rstrip("+").split())
            state.upkeep[seat] += state.stacks[site][-1].upkeep
            state.chits[site] = text.count("+")
    for seat, ids in enumerate(strategies):
        state.strategies[seat] = tuple(TABLES.strategies[id] for id in ids)
    for name, value in fields.items():
        setattr(state, name, value + getattr(state, name)[len(value) :] if type(value) is list else value)
    state.workers = {CARDS[id]: tuple(seats) for id, seats in (workers or {}).items()}
    state.spaces |= spaces or {}
    state.phase, state.seat = phase, None
    state.resume()
    PHASES[phase](state, [])
    if market:
        state.market = {CARDS[id].moves.buy: CARDS[id] for id in market}
    state.resume()
    return state


def play(state, *moves):
    """Makes the moves, and returns their events."""
    return [event.reveal() for move in moves for event in state.apply(move)]


def play_until(state, reached):
    """Passive moves that train nobody and leave the order and the piles alone."""
    events = []
    while not reached(state):
        if state.decision == "place":
            state.hand = [0] * len(state.order)
            state.hand[state.seat] = 1
            events += play(
                state, "place buy strategy" if "place buy strategy" in state.legal() else "place buy goods"
            )
        else:
            events += play(state, state.passive())
    return events


def finish_year(state):
    year = state.year
    return play_until(state, lambda state: state.year > year or state.seat is None)


def score(state, seat):
    return state.view(None)["players"][seat]["score"]
