"""Each decision as a person is asked it.

The board has the things `card ID` (a building or a drawn strategy card), `space NAME` and `empty site SEAT`.
"""

from collections.abc import Callable, Sequence

from engines.events import Json
from engines.phrases import counted, listed, who
from engines.questions import Choice, Question
from engines.titans_of_industry.commentary import amount_in_words, goods_in_words
from engines.titans_of_industry.goods import (
    GOODS,
    ONE,
    PRODUCIBLE,
    Goods,
    Payments,
    affordable,
    bundle_in,
    count_goods,
    kinds_in,
    named,
    payments,
)
from engines.titans_of_industry.moves import (
    BUY_GOODS,
    BUY_STRATEGY,
    DONE,
    NEW_STACK,
    PASS,
    PILES,
    REPAY,
    SKIP,
    SPACE_IN,
    STOP,
    TAKES,
)
from engines.titans_of_industry.sales import STRATEGY_GOODS
from engines.titans_of_industry.scoring import best_hand_ins
from engines.titans_of_industry.tables import FACTORY, FINAL_YEAR, Building, Tables

BUYING, PLACING, WORKING = "1. Buy buildings", "2. Place workers", "3. Work"
WINNING = "Who wins"
SPACE_TITLES = {
    "bribe": "Union bribe",
    "order 1": "Go first",
    "order 2": "Go second",
    "train": "Train a worker",
}
STRATEGY_GOODS_IN_WORDS = {1: "1 basic good", 2: "1 basic and 1 intermediate good", 3: "1 good of each class"}


class Turn:
    """What the seat to move knows, and the phrases that several questions share."""

    def __init__(self, view: Json, legal: Sequence[str], tables: Tables) -> None:
        self.view, self.legal, self.tables, self.numbers = view, legal, tables, tables.numbers
        self.seat: int = view["you"]
        self.player: Json = view["players"][self.seat]
        self.goods = count_goods(self.player["goods"].items())
        self.stacks: dict[str, Json] = {
            stack["top"]: {**stack, "owner": seat}
            for seat, player in enumerate(view["players"])
            for stack in player["stacks"]
        }

    @property
    def card(self) -> Building:
        """The card that a `site`, `produce` or `pay set` decision is about."""
        return self.tables.buildings[self.view["card"]]

    def cards(self) -> list[tuple[str, Building]]:
        """The legal moves that name a building, each with that building."""
        return [(move, self.tables.named_in[move]) for move in self.legal if move in self.tables.named_in]

    def bonus(self, card: Building) -> int:
        upgraded = card.id in self.stacks and self.stacks[card.id]["upgraded"]
        return int(upgraded) + int(card.id == self.view["boosted"])

    def pay(self, card: Building, currency: str, extra: int = 0) -> str:
        return amount_in_words(card.payouts[currency] + self.bonus(card) + extra, currency)

    def work(self, card: Building, extra: int = 0) -> str:
        """What a building does, with `extra` more bonuses than it has: "pays $4K or 3 points for 2 wood"."""
        if card.kind == FACTORY:
            bonus = self.bonus(card) + extra
            return f"makes {_lines(card)}" + (f", plus {bonus} more" if bonus else "")
        pay = " or ".join(self.pay(card, currency, extra) for currency in card.payouts)
        return f"pays {pay} for {_lines(card)}"

    def sets(self, card: Building) -> Payments:
        """Every set that the Business takes this year."""
        return payments(card.lines, kinds_in(tuple((good, 1) for good in self.view["producible"])))

    def price(self, price: int) -> str:
        """A price, with a warning if paying it now would take loans."""
        loans = -((self.player["cash"] - price) // self.numbers.loan)
        return f"${price}K" + (f" (takes {counted(loans, 'loan')})" if loans > 0 else "")

    def strategy_price(self) -> str:
        held = self.player["strategy_count"]
        return f"{self.price(self.numbers.strategy_prices[held - 1])} and {STRATEGY_GOODS_IN_WORDS[held]}"

    def purse(self) -> str:
        cash, upkeep, year = self.player["cash"], self.player["upkeep"], self.view["upkeep_years"][0]
        when = "this year" if year == self.view["year"] else f"in {year}"
        owed = f", and owe ${upkeep}K of upkeep {when}" if upkeep else ""
        cost = f"costs ${self.numbers.repayment}K or {counted(self.numbers.loan_penalty, 'point')} at the end"
        if loans := self.player["loans"]:
            return f"You have ${cash}K and {counted(loans, 'loan')}{owed}. Each loan {cost}."
        warning = f" If you are short, you take loans, and each {cost}." if upkeep > cash else ""
        return f"You have ${cash}K{owed}.{warning}"

    def hand_in_points(self, goods: Goods) -> int:
        """What the seat's strategy cards would score for handing in these goods at the end."""
        cards = (self.tables.strategies[entry["card"]] for entry in self.player["strategies"])
        trades = tuple(card for card in cards if card.kind == "trade")
        best = best_hand_ins(trades, goods, self.numbers.goods_per_point)
        return sum(card.vp * times for card, times in zip(trades, best.times, strict=True))

    def strategy_change(self, goods_after: Goods) -> str:
        """A sentence to add to a note if holding these goods would change what the strategy cards score."""
        change = self.hand_in_points(goods_after) - self.hand_in_points(self.goods)
        verb = "gain" if change > 0 else "lose"
        return f". Your strategy cards {verb} {counted(abs(change), 'point')}" if change else ""

    def outcome(self, bundle: Goods, paying: bool) -> str:
        """What the seat will have of the bundle's goods, once it has received or paid them."""
        after = self.goods - bundle if paying else self.goods + bundle
        held = listed(f"{named(after).get(good, 'no')} {good}" for good in named(bundle))
        return f"{'Leaves you' if paying else 'You will have'} {held}{self.strategy_change(after)}"

    def only_payment(self, ways: Payments) -> str:
        """Names the goods if the seat can pay in only one way, because that move is then made unasked."""
        only, *others = map(bundle_in, affordable(self.goods, ways))
        if others:
            return ""
        return f"You hand in {goods_in_words(only.named)}{self.strategy_change(self.goods - only.goods)}"


def ask(view: Json, legal: Sequence[str], tables: Tables) -> Question:
    return QUESTIONS[view["decision"]](Turn(view, legal, tables))


def _on_card(move: str, card: Building, words: str, group: str, note: str) -> Choice:
    return Choice(move, words, group, [f"card {card.id}"], note)


def _group(card: Building) -> str:
    return "Factories" if card.kind == FACTORY else "Businesses"


def _lines(card: Building) -> str:
    """A card's goods. A wildcard stands for a single kind of good, which is easily missed."""
    return listed(
        goods_in_words({symbol: count})
        + (" of one kind" if count > 1 and symbol not in GOODS else "")
        + (" (any that a staffed Factory makes)" if symbol == PRODUCIBLE else "")
        for symbol, count in card.lines
    )


def _keep(turn: Turn) -> Question:
    choices: list[Choice] = []
    for move in turn.legal:
        kept, second, third = (turn.tables.strategies[id] for id in move.upper().split()[1:])
        # A component set may give two cards one name, so the ids are then shown too.
        alike = len({kept.name, second.name, third.name}) < 3
        keep, under, last = (
            f"{card.name} ({card.id})" if alike else card.name for card in (kept, second, third)
        )
        is_repeat = any(choice.group == keep for choice in choices)
        note = f"The same, but put back {under} first" if is_repeat else f"Put back {under}, then {last}"
        choices.append(Choice(move, f"Keep {keep}", keep, [f"card {kept.id}"], note))
    prompt = "Keep one secret strategy card, to score at the end. The other two go under the deck."
    return Question(prompt, choices, "How to play")


# Buying buildings


def _buy(turn: Turn) -> Question:
    choices = [
        _on_card(
            move,
            card,
            f"Buy {card.id} for {turn.price(card.level)}",
            _group(card),
            f"It {turn.work(card)}. Scores {counted(card.vp, 'point')}, upkeep ${card.upkeep}K",
        )
        for move, card in turn.cards()
    ]
    is_last = turn.view["passes"] == len(turn.view["players"]) - 1
    choices.append(
        Choice(PASS, "Pass", note="Closes the market" if is_last else "The market closes if all pass")
    )
    return Question(f"Buy a building, for points and rent, or pass. {turn.purse()}", choices, BUYING)


def _site(turn: Turn) -> Question:
    def upkeep(saved: int) -> str:
        return f"Your upkeep becomes ${turn.player['upkeep'] + turn.card.upkeep - saved}K"

    choices = [
        _on_card(move, card, f"Cover {card.id}", "Sites", upkeep(card.upkeep)) for move, card in turn.cards()
    ]
    if NEW_STACK in turn.legal:
        choices.insert(
            0, Choice(NEW_STACK, "Use an empty site", "Sites", [f"empty site {turn.seat}"], upkeep(0))
        )
    prompt = f"Choose a site for {turn.card.id}. A card that you cover keeps its points, but stops working."
    return Question(prompt, choices, BUYING)


# Placing workers


def _place(turn: Turn) -> Question:
    choices = [_workplace(turn, move, card) for move, card in turn.cards()]
    choices.sort(key=lambda choice: choice.group != "Factories")
    choices += [_space(turn, move) for move in turn.legal if move in SPACE_IN]
    prompt = (
        f"Place a worker ({turn.player['hand']} left) on a space or on anyone's building. "
        "Make goods at Factories, and sell them at Businesses."
    )
    return Question(prompt, choices, PLACING)


def _workplace(turn: Turn, move: str, card: Building) -> Choice:
    stack = turn.stacks[card.id]
    notes = [f"It {turn.work(card)}"]
    if card.kind != FACTORY:
        notes.append(f"Allows {counted(len(stack['workers']) + 1, 'sale')} so far")
    if stack["owner"] != turn.seat:
        notes.append(f"{who(stack['owner'])} scores {counted(1 + stack['upgraded'], 'point')} in rent")
    words = f"Work at {'your ' * (stack['owner'] == turn.seat)}{card.id}"
    return _on_card(move, card, words, _group(card), ". ".join(notes))


def _space(turn: Turn, move: str) -> Choice:
    space = SPACE_IN[move]
    things = [f"space {space}"]
    if space in PILES:
        return Choice(move, f"Take {amount_in_words(turn.view['piles'][space], space)}", "Piles", things)
    title = SPACE_TITLES.get(space, space.capitalize())
    if space in (this_year := _gains_this_year(turn)):
        return Choice(move, title, "For this year", things, this_year[space])
    return Choice(move, title, "For later", things, _later_gain(turn, space))


def _gains_this_year(turn: Turn) -> dict[str, str]:
    can_buy = turn.player["strategy_count"] in STRATEGY_GOODS
    return {
        "bribe": "Uses 2 workers: the second shares a rival's Factory",
        "factory boost": "1 more good at a Factory where you work",
        "business boost": "$1K or 1 point more a sale, at a Business where you work",
        BUY_GOODS: f"Any 2 goods for ${turn.numbers.goods_price}K",
        BUY_STRATEGY: f"Another card, for {turn.strategy_price()}" if can_buy else "You can buy no more",
    }


def _later_gain(turn: Turn, space: str) -> str:
    year = turn.view["year"]
    if space.endswith("upgrade"):
        kind = space.split()[0]
        own = [stack for stack in turn.player["stacks"] if not stack["upgraded"]]
        if not any(turn.tables.buildings[stack["top"]].kind == kind for stack in own):
            return f"No gain: you have no {kind.title()} to upgrade"
        if year == FINAL_YEAR:
            return "Scores 1 point. The game ends before the upgrade works"
        return f"Scores 1 point, and boosts a {kind.title()} of yours from {year + 1} on"
    if year + (2 if space == "train" else 1) > FINAL_YEAR:
        return "No gain: the game ends first"
    return {
        "temp worker": f"An extra worker in {year + 1}",
        "order 1": f"You are first in the order in {year + 1}",
        "order 2": f"You are second in the order in {year + 1}",
        "train": f"Away until {year + 2}, then back with a new worker, for ${turn.numbers.hiring_fee}K",
    }[space]


def _target(turn: Turn) -> Question:
    choices = [_workplace(turn, move, card) for move, card in turn.cards()]
    prompt = "Send your second worker into a Factory where a rival works. You both get its goods."
    return Question(prompt, choices, PLACING)


# Making and selling goods


def _boost(turn: Turn) -> Question:
    choices = []
    for move, card in turn.cards():
        note = f"It then {turn.work(card, extra=1)}"
        if card.kind != FACTORY and not affordable(turn.goods, turn.sets(card)):
            note += ". You lack those goods"
        choices.append(_on_card(move, card, f"Boost {card.id}", "Boost", note))
    prompt = "Boost a Business where you work. It pays you $1K or 1 point more a sale this year."
    if turn.view["decision"] == "boost factory":
        prompt = "Boost a Factory where you work. It makes 1 more good for you this year."
    return Question(prompt, choices, WORKING)


def _bundles(turn: Turn, verb: str, paying: bool) -> list[Choice]:
    """These are buttons under the prompt, since a mix of goods is no one thing on the board."""
    choices = []
    for move in turn.legal:
        bundle = bundle_in(move)
        note = turn.outcome(bundle.goods, paying) if bundle.goods else ""
        choices.append(Choice(move, f"{verb} {goods_in_words(bundle.named)}", note=note))
    return choices


def _produce(turn: Turn) -> Question:
    prompt = f"Choose what your worker makes at Factory {turn.card.id}."
    return Question(prompt, _bundles(turn, "Make", paying=False), WORKING)


def _sell(turn: Turn) -> Question:
    left = {entry["card"]: entry["sets"] for entry in turn.view["allowance"]}
    choices = [
        _on_card(
            move,
            card,
            f"Sell for {turn.pay(card, move.split()[-1])}",
            f"Business {card.id}: {counted(left[card.id], 'sale')} left",
            turn.only_payment(turn.sets(card)) or f"You choose {_lines(card)}",
        )
        for move, card in turn.cards()
    ]
    supplied = {card.id for _, card in turn.cards()}
    lacking = [id for id, sets in left.items() if sets and id not in supplied]
    lack = f"You lack the goods for {listed(lacking)}. " if lacking else ""
    actions = ["sell goods at a Business"] if choices else []
    if BUY_GOODS in turn.legal:
        actions.append("buy goods")
        price = turn.price(turn.numbers.goods_price)
        choices.append(
            Choice(BUY_GOODS, "Buy any 2 goods", "Services", ["space buy goods"], f"Costs {price}")
        )
    if BUY_STRATEGY in turn.legal:
        actions.append("buy a strategy card")
        note = f"Costs {turn.strategy_price()}"
        if payment := turn.only_payment(STRATEGY_GOODS[turn.player["strategy_count"]]):
            note += f". {payment}"
        choices.append(Choice(BUY_STRATEGY, "Buy a strategy card", "Services", ["space buy strategy"], note))
    choices.append(Choice(DONE, "Finish for this year", note="You keep what you have not sold"))
    prompt = ", ".join([*actions, "or finish" if actions else "finish"])
    return Question(f"{lack}{prompt[0].upper()}{prompt[1:]}. {turn.purse()}", choices, WORKING)


def _pay_set(turn: Turn) -> Question:
    prompt = f"Choose the goods to sell at {turn.card.id} for {turn.pay(turn.card, turn.view['currency'])}."
    return Question(prompt, _bundles(turn, "Sell", paying=True), WORKING)


def _take(turn: Turn) -> Question:
    choices = [
        Choice(move, f"Take {TAKES[move]}", note=turn.outcome(ONE[TAKES[move]], paying=False))
        for move in turn.legal
    ]
    nth = turn.view["decision"].split()[-1]
    return Question(f"Take the {nth} of the two goods that you have paid for.", choices, WORKING)


def _pay_strategy(turn: Turn) -> Question:
    prompt = "Choose the goods to pay for your strategy card. You then draw three, and keep one."
    return Question(prompt, _bundles(turn, "Pay", paying=True), WORKING)


# The end of a year, and of the game


def _upgrade(turn: Turn) -> Question:
    kind = turn.view["decision"].split()[-1]
    choices = [
        _on_card(move, card, f"Upgrade {card.id}", "Upgrade", f"It now {turn.work(card)}")
        for move, card in turn.cards()
    ]
    gain = "makes 1 more good" if kind == FACTORY else "pays 1 more a sale"
    prompt = f"Upgrade a {kind.title()} of yours. That is free, and scores 1 point."
    if turn.view["year"] < FINAL_YEAR:
        prompt += f" From next year it {gain} and earns double rent."
    return Question(prompt, [*choices, Choice(SKIP, "Do not upgrade")], PLACING)


def _repay(turn: Turn) -> Question:
    numbers, loans = turn.numbers, turn.player["loans"]
    prompt = (
        f"Repay a loan? You have {counted(loans, 'loan')} and ${turn.player['cash']}K. "
        f"Each ${numbers.cash_per_point}K that you keep scores 1 point."
    )
    choices = [
        Choice(
            REPAY,
            f"Repay one for ${numbers.repayment}K",
            note=f"Saves {counted(numbers.loan_penalty, 'point')}",
        ),
        Choice(
            STOP,
            f"Leave {counted(loans, 'loan')} unpaid",
            note=f"Loses {counted(loans * numbers.loan_penalty, 'point')}",
        ),
    ]
    return Question(prompt, choices, WINNING)


QUESTIONS: dict[str, Callable[[Turn], Question]] = {
    "opening keep": _keep,
    "buy": _buy,
    "site": _site,
    "place": _place,
    "target": _target,
    "boost factory": _boost,
    "produce": _produce,
    "boost business": _boost,
    "sell": _sell,
    "pay set": _pay_set,
    "take first": _take,
    "take second": _take,
    "pay strategy": _pay_strategy,
    "keep": _keep,
    "upgrade factory": _upgrade,
    "upgrade business": _upgrade,
    "repay": _repay,
}
