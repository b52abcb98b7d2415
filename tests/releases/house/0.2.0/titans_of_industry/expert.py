"""Tries its likeliest moves on a clone, plays the year out by rule of thumb, and weighs the result.

Playouts read the engine's state directly, where goods add up as numbers: a view for each step would
cost several times as much. Little is hidden in this game, so one guess serves a whole decision.
"""

from functools import cache
from itertools import combinations_with_replacement
from operator import mul
from typing import cast

from bots.kit import Turn, run
from engines.titans_of_industry import scoring
from engines.titans_of_industry.goods import (
    GOODS,
    ONE,
    SHORT,
    Goods,
    bundle_in,
    count_goods,
    counts,
    kinds_in,
    outputs,
    payments,
)
from engines.titans_of_industry.placement import PLACE
from engines.titans_of_industry.position import SITES
from engines.titans_of_industry.state import TitansState
from engines.titans_of_industry.tables import BUSINESS, FACTORY, YEARS, Building, Strategy
from engines.titans_of_industry.year_end import UPKEEP_YEARS

WORK = 1800  # for one decision, in moves played out
PLACING_WORK = 5  # what choosing a place for a worker costs, in moves

# What things are worth, in points
GOOD = (1.0, 1.0, 1.0, 2.2, 2.2, 3.2, 3.2)  # kept for a later year
MONEY = 0.9
WORKER = 4.0  # for a year
RENT = 0.9  # from an up-to-date building in a year
RIVALRY = 0.3  # a point of rent paid to another seat
GROWTH = {"level1": 1.0, "showing": 3.0, "towers": 1.5, "upgrades": 3.0, "factories": 4.0, "businesses": 4.0}

PAIRS = {pair: count_goods((good, 1) for good in pair) for pair in combinations_with_replacement(GOODS, 2)}


def years_left(state: TitansState) -> int:
    """This one included."""
    return YEARS.stop - state.year


def kept(goods: Goods, years: int) -> float:
    """What goods are worth with that many years to sell them in. A glut is worth less."""
    if not years:
        return sum(counts(goods)) / 3
    worth: float = sum(map(mul, counts(goods), GOOD))
    return min(worth, (worth + 12 * years) / 3)


# Rules of thumb


@cache
def usual_output(card: Building) -> Goods:
    return bundle_in(outputs(card.lines, ("tar",), 0)[-1]).goods


@cache
def terms(card: Building) -> tuple[int, list[Goods]]:
    """A Business's best pay, and the sets it may take."""
    producible = kinds_in((("basic", 1), ("intermediate", 1)))
    return max(card.payouts.values()), [cost for _, cost in payments(card.lines, producible)]


def sell_off(card: Building, sets: int, goods: Goods) -> tuple[int, Goods]:
    """The takings for up to that many sets, and the goods left."""
    pay, costs = terms(card)
    sold = 0
    for cost in costs:
        while sold < sets and not (goods - cost) & SHORT:
            goods, sold = goods - cost, sold + 1
    return pay * sold, goods


def staffed(state: TitansState, seat: int, kind: str) -> list[Building]:
    return [card for card, crew in state.workers.items() if seat in crew and card.kind == kind]


def takings(state: TitansState, seat: int, goods: Goods) -> tuple[int, Goods]:
    """The same, over all the Businesses that the seat has a worker on."""
    total = 0
    for card in (
        staffed(state, seat, BUSINESS) if state.phase == "placement" else state.businesses.get(seat, ())
    ):
        pay, goods = sell_off(card, state.allowance.get(card, len(state.workers[card])), goods)
        total += pay
    return total, goods


def usefulness(state: TitansState, seat: int, goods: Goods) -> float:
    pay, left = takings(state, seat, goods)
    return pay + kept(left, years_left(state) - 1)


def appeals(state: TitansState, seat: int) -> dict[str, float]:
    """A quick guess at what each place for a worker is worth."""
    later, goods = years_left(state) - 1, state.goods[seat]
    for card in staffed(state, seat, FACTORY):
        goods += usual_output(card)
    for pile in GOODS[:3]:
        if state.spaces[pile] == seat:
            goods += state.piles[pile] * ONE[pile]
    pay, spare = takings(state, seat, goods)
    use = 1.2 if later or state.hand[seat] > 1 else 0.2

    appeal = {PLACE[pile]: amount * use for pile, amount in state.piles.items()}
    for *_, card in filter(None, state.stacks):
        crew = state.workers.get(card, ())
        if card.kind == BUSINESS:
            more, left = sell_off(card, 1 if seat in crew else len(crew) + 1, spare)
            appeal[card.moves.place] = more and more - kept(spare, later) + kept(left, later)
        elif not crew:
            appeal[card.moves.place] = use * sum(map(mul, counts(usual_output(card)), GOOD))
    appeal["place temp worker"] = 3 if later else 0
    appeal["place buy goods"] = 3 if pay else 1.5
    appeal["place buy strategy"] = 4 if len(state.strategies[seat]) < 3 and any(counts(spare)[:3]) else 0.5
    appeal["place train"] = later - 2
    appeal["place factory upgrade"] = appeal["place business upgrade"] = 2
    appeal["place factory boost"] = appeal["place business boost"] = 1.5
    return appeal


def cash_wanted(state: TitansState, seat: int) -> int:
    """Enough for the next upkeep, the next purchases, and any strategy card that counts cash."""
    if years_left(state) > 1:
        return state.upkeep[seat] + 3
    return state.upkeep[seat] + max(card.n if card.of == "cash" else 0 for card in state.strategies[seat])


def sale(state: TitansState, seat: int) -> str:
    """Uses its services, and sells the dearest set first: for points, unless it is short of cash."""
    legal = state.legal()
    if "buy goods" in legal:
        return "buy goods"
    if "buy strategy" in legal:
        return "buy strategy"
    wanted = "money" if state.cash[seat] < cash_wanted(state, seat) else "points"
    best, most = "done", 0.0
    for card in state.allowance:
        for move, (currency, pay) in zip(card.moves.sell, card.payouts.items(), strict=True):
            if move in legal and (gain := pay + (currency == wanted) / 2) > most:
                best, most = move, gain
    return best


def rule_of_thumb(state: TitansState, seat: int) -> str:
    legal, goods = state.legal(), state.goods[seat]
    if len(legal) == 1:
        return legal[0]
    match state.decision:
        case "place":
            appeal = appeals(state, seat)
            return max(legal, key=lambda move: appeal.get(move, 0))
        case "target":
            return max(legal, key=lambda move: kept(usual_output(state.tables.named_in[move]), 1))
        case "produce":
            return max(legal, key=lambda move: usefulness(state, seat, goods + bundle_in(move).goods))
        case "pay set" | "pay strategy":
            return max(legal, key=lambda move: usefulness(state, seat, goods - bundle_in(move).goods))
        case "take first":
            pair = max(PAIRS, key=lambda pair: usefulness(state, seat, goods + PAIRS[pair]))
            return f"take {pair[0]}"
        case "take second":
            return "take " + max(GOODS, key=lambda good: usefulness(state, seat, goods + ONE[good]))
        case "sell":
            return sale(state, seat)
        case "keep" | "opening keep":
            card = max(state.drawn[seat], key=lambda card: promise(state, seat, card))
            return next(move for move in legal if move.split()[1] == card.word)
    return legal[0]


# Weighing a position at the start of a year


def promise(state: TitansState, seat: int, card: Strategy) -> float:
    """What a strategy card may score in the end, less the cost of getting there."""
    ahead = (years_left(state) - (state.phase == "sales")) / len(YEARS)
    if card.kind == "trade":
        pairs = zip(counts(state.goods[seat]), counts(card.goods), strict=True)
        ready = min(card.times, *(held // n for held, n in pairs if n))
        return (card.vp - kept(card.goods, 1)) * (ready + (card.times - ready) * min(0.6, 2 * ahead))
    count = scoring.measure(state, seat, card)
    if card.of == "cash" and card.kind == "at_least":
        return max(0, card.vp - card.n)
    if card.of == "trained":
        count += sum(spot.count(seat) for spot in state.training)
    if card.kind == "at_least":
        return card.vp * (1 if count >= card.n else ahead * (count + 1) / (card.n + 1))
    if card.kind == "most":
        lead = count - max(scoring.measure(state, other, card) for other in state.order if other != seat)
        return card.vp * min(1, max(0, 0.6 + (lead + 0.5) / (1.5 + 6 * ahead)))
    growth = GROWTH.get(card.of, 2.5) * (ahead if card.of != "level3" else min(1, 3 * ahead))
    return card.vp * min(card.times, count + growth)


def prospects(state: TitansState, seat: int) -> float:
    """The seat's points so far, and what its holdings should add to them or cost."""
    worth = -RIVALRY * (sum(state.rent) - state.rent[seat])
    if state.seat is None:
        return worth + sum(scoring.tally(state, seat).values())
    years, upkeep, cash = years_left(state), state.upkeep[seat], state.cash[seat]
    worth += sum(scoring.track_points(state, seat).values()) + kept(state.goods[seat], years)
    worth += sum(promise(state, seat, card) for card in state.strategies[seat])

    # Money is for upkeep and purchases; what is never needed is worth little.
    due = upkeep * sum(year >= state.year for year in UPKEEP_YEARS)
    surplus = max(0, cash - due - 5 * years - scoring.REPAYMENT * state.loans[seat])
    worth += MONEY * (cash - due - 0.7 * surplus) - scoring.LOAN_PENALTY * state.loans[seat]
    worth -= 0.15 * max(0, upkeep + 3 - cash)

    # A building draws fewer workers once higher levels come out.
    for site, stack in zip(SITES[seat], state.stacks_of(seat), strict=False):
        seasons = sum(0.5 ** max(0, (year - 1920) // 2 - stack[-1].level) for year in YEARS[-years:])
        worth += RENT * seasons * (1 + 1.3 * state.chits[site])
    in_training = state.training[1].count(seat)
    working = state.hired[seat] * years + in_training * (years - 2) + (state.temp_worker == seat)
    return worth + WORKER * working - 2 * in_training - 0.3 * state.order.index(seat)


# Looking ahead


def play_out(state: TitansState, seat: int, move: str) -> int:
    """Makes the move and the rest of the year, or of a purchase. Returns the work done."""
    year, work = state.year, 10
    if state.phase in ("setup", "purchases"):
        state.apply(move)
        return work
    state.apply(move)
    while state.seat is not None and state.year == year:
        if state.seat == seat or state.phase == "placement":
            work += PLACING_WORK if state.phase == "placement" else len(state.legal())
            state.apply(rule_of_thumb(state, state.seat))
        else:  # what the others make and sell this year changes nothing for this seat
            work += 1
            state.apply(state.legal()[-1])
    return work


def outcome(state: TitansState, seat: int) -> float:
    if state.seat == seat and state.decision == "site":
        sites = [(state.clone(), move) for move in state.legal()]
        for twin, move in sites:
            twin.apply(move)
        return max(prospects(twin, seat) for twin, _ in sites)
    return prospects(state, seat)


def choose(turn: Turn) -> str:
    guess, seat = cast(TitansState, turn.sample()), turn.seat
    moves = turn.legal
    if guess.decision == "place":
        appeal = appeals(guess, seat)
        moves = sorted(moves, key=lambda move: -appeal.get(move, 1))
    results, work = {}, 0
    for move in moves:
        state = guess.clone()
        work += play_out(state, seat, move)
        results[move] = outcome(state, seat)
        if work >= WORK:
            break
    return max(results, key=results.__getitem__)


if __name__ == "__main__":
    run(choose)
