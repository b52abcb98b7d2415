"""Plays each promising choice to the end of the round on several guesses, and prices the table it leaves.

All choices are tried on the same guesses, so luck cancels out. The price comes from a forecast of how many
cards of each type will reach each row. It reads the engine's state directly: a view for each step would
cost several times as much. All worths are in dollars.
"""

from collections.abc import Sequence
from typing import cast

from bots.kit import Turn, run
from engines.stinky_business.position import BUY, DECLARE, LITTER
from engines.stinky_business.scoring import points
from engines.stinky_business.state import StinkyState
from engines.stinky_business.tables import DONE, INVEST, RESIGN, Tables

GUESSES = 6  # for one decision
SHORTLIST = 3  # the shopping plans that are played out
INTEREST = 0.09  # what a dollar in hand gains for each round that it can be put to work
USABLE_CASH = 25  # more than this cannot be spent well in one turn
UPGRADE_HOPE = 0.6  # how much of a multiplier's profit counts before it is bought
OPENING_HOPE = 0.7  # and how much of the points for boards still to be opened
CROWDING = 0.93  # the share of the cards that rivals' later plants will leave, for each sector passed
SPARE_CARDS = 0.15  # the worth of a card that no board has room for yet, as a share of its value
HELD = 0.55  # the worth of a card in hand, as a share of what it will pay

Plan = list[str]


class Forecast:
    """Prices one seat's position."""

    def __init__(self, tables: Tables, seat: int) -> None:
        self.tables, self.seat = tables, seat
        self.shares = []  # of the ordinary cards, by board
        self.fresh = []  # cards in a new pile
        self.values = []  # of the average one among them
        for index in range(len(tables.tokens)):
            plain, golden = (
                [tables.cards[name].value for name in pile if tables.cards[name].board == index]
                for pile in (tables.ordinary, tables.golden)
            )
            per_plain, per_golden = tables.sector_size / len(tables.ordinary), 1 / tables.rounds
            count = len(plain) * per_plain + len(golden) * per_golden
            self.shares.append(len(plain) / len(tables.ordinary))
            self.fresh.append(count)
            self.values.append((sum(plain) * per_plain + sum(golden) * per_golden) / (count or 1))

    def littering(self, state: StinkyState) -> tuple[list[float], float]:
        """The chance of keeping a card for each board, and of having nothing but the landfill."""
        boards, draw = state.boards[self.seat], self.tables.litter_draw
        best_first = sorted(range(len(boards)), key=lambda i: -self.values[i] * boards[i].multiplier)
        chances, worse = [0.0] * len(boards), 1.0
        for index in best_first:
            if boards[index].capacity:
                chances[index] = worse**draw - (worse - self.shares[index]) ** draw
                worse -= self.shares[index]
        return chances, worse**draw

    def recycling(self, state: StinkyState) -> list[float]:
        """How many cards of each type the seat's rows will see in a round, after the rows above them."""
        tables, pile, size = self.tables, self.fresh[:], self.tables.sector_size + 1.0
        seen = [0.0] * len(pile)
        for sector in tables.sectors:
            for row in sector.rows:
                if (owner := state.owners[row.index]) is None:
                    continue
                part = min(1.0, row.draws[state.plants[row.index] - 1] / size)
                for index, board in enumerate(state.boards[owner]):
                    drawn = pile[index] * part
                    if owner == self.seat:
                        seen[index] += drawn
                    kept = drawn * (0.75 if board.capacity else 0.25)
                    pile[index] -= kept
                    size -= kept
            pile = [count * CROWDING for count in pile]
        return seen

    def openings(self, state: StinkyState, turns: int) -> float:
        """The best profit from opening more boards for their points."""
        tables, boards = self.tables, state.boards[self.seat]
        closed = [index for index, board in enumerate(boards) if not board.capacity]
        prices = sorted([tables.tokens[index].price for index in closed if state.supply[index]])
        scale = tables.open_board_points[len(boards) - len(closed) :]
        best = spent = 0
        for count, price in enumerate(prices[:turns], 1):
            spent += price + tables.resign_income
            best = max(best, (scale[count] - scale[0]) * tables.money_per_point - spent)
        return best

    def worth(self, state: StinkyState) -> float:
        tables, seat = self.tables, self.seat
        point, money, boards = tables.money_per_point, state.money[seat], state.boards[seat]
        tally = points(state, seat, state.hands[seat] if state.seat is None else ())
        if state.seat is None:
            return sum(tally.values()) * point

        # Playouts stop as a round begins, and plans are drawn up in the middle of one.
        rounds = tables.rounds - state.round + 1
        turns = rounds - (state.phase != LITTER)
        interest = INTEREST * max(0, turns - 2)
        total: float = (
            (sum(tally.values()) - tally["Money"]) * point + money + interest * min(money, USABLE_CASH)
        )
        total += OPENING_HOPE * self.openings(state, turns)

        kept, nothing = self.littering(state)
        income = state.incinerators.count(seat) * state.burn_rate() - nothing * point
        for index, seen in enumerate(self.recycling(state)):
            board, token, value = boards[index], tables.tokens[index], self.values[index]
            cards = filled(board.capacity, kept[index], seen)
            income += value * (
                cards * board.multiplier + SPARE_CARDS * (kept[index] + seen - cards) * (turns > 2)
            )
            upgrades = min(token.spaces - board.capacity + 1, tables.top_multiplier) - board.multiplier
            total += UPGRADE_HOPE * upgrades * max(0, value * cards * (turns - 1) - token.price)
        total += income * (rounds + interest)

        for name in state.hands[seat]:
            card = tables.cards[name]
            assert card.board is not None
            board = boards[card.board]
            if board.capacity:
                total += HELD * card.value * board.multiplier
            else:
                hope = 0.75 if state.supply[card.board] and turns > 1 else 0.0
                total += hope * HELD * card.value + (1 - hope) * card.points * point
        return total


def filled(capacity: int, littered: float, seen: float) -> float:
    """The cards that a board processes in an average round. The hand evens out lean and fat rounds."""
    if not capacity:
        return 0.0
    supply = littered + seen
    return supply / float((1 + (supply / capacity) ** 2.5) ** 0.4)


def appeal(state: StinkyState, seat: int, move: str) -> float:
    """Roughly what a card move is worth."""
    if move == DONE:
        return 0
    tables = state.tables
    verb, card = tables.card_moves[move]
    if card.board is None or verb == "landfill":
        return card.points * tables.money_per_point
    board = state.boards[seat][card.board]
    if verb == "hold":
        return (
            HELD * card.value * board.multiplier - 1 if board.capacity and state.round < tables.rounds else -6
        )
    return card.value * board.multiplier


def rule_of_thumb(state: StinkyState, seat: int) -> str:
    """Buys nothing, and takes the cards that pay most."""
    if state.phase == DECLARE:
        return RESIGN
    if state.phase == BUY:
        return DONE
    return max(state.legal(), key=lambda move: appeal(state, seat, move))


def play_out_round(state: StinkyState, seat: int, plan: Plan) -> StinkyState:
    """The seat follows its plan, and after that everyone plays by rule of thumb."""
    round, steps = state.round, plan[::-1]
    while state.seat is not None and state.round == round:
        state.apply(steps.pop() if steps and state.seat == seat else rule_of_thumb(state, state.seat))
    return state


def after(state: StinkyState, move: str) -> StinkyState:
    state = state.clone()
    state.apply(move)
    return state


def shopping_plans(state: StinkyState, forecast: Forecast) -> list[Plan]:
    """The best few ways to go on: each purchase, followed by whatever adds most while anything does."""
    plans = {}
    for first in state.legal()[:-1]:
        plan, now = [first], after(state, first)
        worth = forecast.worth(now)
        while True:
            options = [(forecast.worth(then := after(now, move)), move, then) for move in extras(now)]
            if not options or (best := max(options))[0] <= worth:
                break
            worth, move, now = best
            plan.append(move)
        plans[tuple(sorted(plan))] = (worth, plan)
    return [plan for _, plan in sorted(plans.values(), reverse=True)[:SHORTLIST]]


def extras(state: StinkyState) -> Sequence[str]:
    """The purchases that are not limited."""
    return [move for move in state.legal() if move.startswith(("buy multiplier", "buy second"))]


def candidates(state: StinkyState, seat: int, forecast: Forecast) -> list[Plan]:
    if state.phase == BUY:
        return [[DONE], *shopping_plans(state, forecast)]
    if state.phase == DECLARE:
        state = after(state, INVEST)
        while state.seat is not None and (state.phase, state.seat) != (BUY, seat):
            state.apply(rule_of_thumb(state, state.seat))
        return [[RESIGN], *([INVEST, *plan] for plan in shopping_plans(state, forecast))]

    # Only littering can force a seat to bury a card that costs points.
    moves = state.legal()
    if state.phase != LITTER:
        moves = tuple(m for m in moves if not m.startswith("landfill") or appeal(state, seat, m) > 0)
    return [[move] for move in sorted(moves, key=lambda move: -appeal(state, seat, move))[:5]]


def choose(turn: Turn) -> str:
    state = cast(StinkyState, turn.sample())
    forecast = Forecast(state.tables, turn.seat)
    plans = candidates(state, turn.seat, forecast)
    worths = [0.0] * len(plans)
    for _ in range(GUESSES if len(plans) > 1 else 0):
        guess = cast(StinkyState, turn.sample())
        for index, plan in enumerate(plans):
            worths[index] += forecast.worth(play_out_round(guess.clone(), turn.seat, plan))
    return plans[worths.index(max(worths))][0]


if __name__ == "__main__":
    run(choose)
