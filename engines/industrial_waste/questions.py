"""Each decision as a person is asked it.

The board has the things `column N`, `hand CARD`, and `TRACK N` for a space of an innovation track.
"""

from collections import Counter
from collections.abc import Sequence

from engines.events import Json
from engines.industrial_waste.commentary import improvement, title
from engines.industrial_waste.moves import ACTIONS, BIDS, BRIBE, DECLINE, PASS, PICKS, REPAY, SAVE, Action
from engines.industrial_waste.position import ACTING, AUCTION, DRAFT
from engines.industrial_waste.tables import ADVISOR, BRIBERY, GREEN, ORDER, TRACKS, Tables
from engines.phrases import counted, listed, who
from engines.questions import Choice, Question

LACKS = {"workers": "too few workers", "materials": "too few materials", "room": "no room for the waste"}


def ask(view: Json, legal: Sequence[str], tables: Tables) -> Question:
    me = view["players"][view["you"]]
    last = "Last round. " if view["last_round"] else ""
    if view["phase"] == DRAFT:
        prompt = f"{last}Take a column. Its cards are your actions for this round."
        return Question(prompt, [_pick(move, view) for move in legal], rules="A round")
    if view["phase"] == ACTING:
        prompt = "Play or discard one of your cards."
        if SAVE in legal:
            prompt = "Use your last card now, or save it for the next round."
            if last:
                prompt = "Use your last card. Then come the costs and one more accident."
        elif ADVISOR in me["hand"]:
            prompt += " The Advisor can join it, to make it stronger."
        choices = [_action(move, view, tables) for move in legal]
        choices.sort(key=lambda choice: choice.group)
        return Question(last + prompt, choices, rules="The cards")
    if view["phase"] == AUCTION:
        return _auction(view, legal, tables)
    return _accident(me, tables)


def _pick(move: str, view: Json) -> Choice:
    cards = listed(map(title, view["columns"][PICKS[move]]))
    return Choice(move, f"Take {cards}", "Columns", [f"column {PICKS[move]}"], f"Column {PICKS[move]}")


def _action(move: str, view: Json, tables: Tables) -> Choice:
    """A move is listed under its card. The Advisor offers every move that it can join."""
    action, me = ACTIONS[move], view["players"][view["you"]]
    card = (action.cards or me["hand"])[-1]
    things = [f"hand {each}" for each in action.cards or [card]]
    if move == SAVE:
        note = "In an accident, it can protect your growth" if card == BRIBERY else "It joins your next hand"
        if view["last_round"] and card != BRIBERY:
            note = "There is no next round"
        return Choice(move, f"Save {title(card)}", title(card), things, note)
    if action.name == "discard":
        note = _why_unplayable(card, me, tables)
        return Choice(move, f"Discard {title(card)}", title(card), things, note, confirm=True)
    if action.tracks:
        return _innovation(move, things, me, tables)
    words, note = _play(action, view, tables)
    return Choice(move, words + (", with the Advisor" if action.advised else ""), title(card), things, note)


def _why_unplayable(card: str, me: Json, tables: Tables) -> str:
    """Explains why a card's usual move is not offered, where a newcomer would wonder."""
    if card == ORDER and me["lacks"]:
        return f"You cannot fill it: {listed(LACKS[lack] for lack in me['lacks'])}"
    if card == ADVISOR and me["loans"] and me["cash"] < tables.loan:
        return f"To repay a loan, you would need {tables.loan}M"
    return "It works only if saved as your last card" if card == BRIBERY else ""


def _innovation(move: str, cards: list[str], me: Json, tables: Tables) -> Choice:
    """It is also offered by the spaces that the markers would move to."""
    action, worth = ACTIONS[move], tables.track_points
    spaces = {TRACKS[track]: me[TRACKS[track]] - steps for track, steps in Counter(action.tracks).items()}
    things = [*cards, *(f"{track} {space}" for track, space in spaces.items())]
    points = sum(worth[space] - worth[me[track]] for track, space in spaces.items())
    cost = action.strength * tables.innovation_cost
    note = f"{_payment(cost, me, tables)}, {points:+} track points"
    if warning := _costs_warning(cost, me):
        note += f". {warning}"
    if action.advised:
        words = f"Lower {listed(spaces)}" + (" twice" if len(spaces) == 1 else "")
        return Choice(move, words, "Innovation, with the Advisor", things, note, confirm=True)
    [(track, space)] = spaces.items()
    return Choice(move, f"Lower {track}: an order {improvement(track, space)}", "Innovation", things, note)


def _play(action: Action, view: Json, tables: Tables) -> tuple[str, str]:
    """The words and the note of a card that is played."""
    me, strength = view["players"][view["you"]], action.strength
    match action.name:
        case "play order":
            income = me["growth"] + (tables.order_bonus if action.advised else 0)
            waste = _waste(me["waste"] + me["output"], me, tables)
            return f"Fill the order for {income}M", f"Uses {counted(me['input'], 'material')}. {waste}"
        case "play growth":
            growth = min(me["growth"] + strength, tables.growth_goal)
            gain = growth - me["growth"]
            note = f"+{counted(gain, 'point')}, and +{gain}M from each order"
            ends = growth == tables.growth_goal and not view["last_round"]
            return f"Grow to {growth}", "This round becomes the last" if ends else note
        case "hire" | "fire":
            hired = strength if action.name == "hire" else -strength
            workers = max(1, min(me["workers"] + hired, tables.workers))
            note = f"Costs become {workers}M a round"
            if workers < me["labour"]:
                note = f"Leaves {workers}, but an order needs {me['labour']}"
            return f"{action.name.capitalize()} {counted(abs(workers - me['workers']), 'worker')}", note
        case "play materials":
            lot = min(strength * me["input"], view["supply"])
            note = "You bid last. A rival who wins pays you" if lot else "The supply is empty"
            return f"Auction {counted(lot, 'material')}", note
        case "play recycle":
            removed = min(strength * tables.recycle, me["waste"])
            return f"Recycle {removed} waste", _waste(me["waste"] - removed, me, tables)
        case "play tourism":
            sent = strength * tables.tourism
            return f"Send every rival {sent} waste", _waste(max(me["waste"] - sent, 0), me, tables)
    assert action.name == REPAY
    note = f"Pay {tables.loan}M, and avoid losing {counted(tables.loan, 'point')}"
    if warning := _costs_warning(tables.loan, me):
        note += f". {warning}"
    return "Repay a loan", note


def _waste(waste: int, me: Json, tables: Tables) -> str:
    zone = "" if tables.zones[waste] == GREEN else f", in the {tables.zones[waste].name} zone"
    return f"Your waste {'stays at' if waste == me['waste'] else 'goes to'} {waste}{zone}"


def _loans(amount: int, me: Json, tables: Tables) -> str:
    """The loans that it takes to have this much in cash, and their points. It is empty if none is needed."""
    loans = -((me["cash"] - amount) // tables.loan)
    if loans <= 0:
        return ""
    return f"{counted(loans, 'loan')}: \N{MINUS SIGN}{counted(loans * tables.loan, 'point')}"


def _payment(amount: int, me: Json, tables: Tables) -> str:
    loans = _loans(amount, me, tables)
    return f"Pay {amount}M" + (f" (takes {loans})" if loans else "")


def _costs_warning(amount: int, me: Json) -> str:
    """It is empty unless the seat can pay this much, but would then be short for its running costs."""
    left = me["cash"] - amount
    return f"Leaves {left}M, but costs are {me['workers']}M" if 0 <= left < me["workers"] else ""


def _auction(view: Json, legal: Sequence[str], tables: Tables) -> Question:
    me, auction = view["players"][view["you"]], view["auction"]
    high, selling = auction["high_bid"], auction["seller"] == view["you"]
    passing = "They stay in the supply" if selling else ""
    if selling and high:
        passing = f"{who(auction['high_bidder'])} pays you {high}M"

    def choice(move: str) -> Choice:
        if move == PASS:
            return Choice(move, "Pass", note=passing)
        bid = BIDS[move]
        note = _costs_warning(bid, me) or f"Leaves you {me['cash'] - bid}M"
        if loans := _loans(bid, me, tables):
            note = f"Takes {loans}" + ("" if selling else ", even if outbid")
        # In a group of their own, the bids keep their place on a phone when a note grows longer.
        return Choice(move, f"Bid {bid}M", "Your bid", note=note, number=bid)

    lot = counted(auction["lot"], "material")
    prompt = f"Bid once for {lot}, or pass. The seller bids last."
    if selling:
        prompt = f"Make the last bid for {lot}, or pass."
    prompt += f" You have {me['stock']} in stock, and an order uses {me['input']}."
    if view["last_round"]:
        prompt = f"Last round. {prompt} Leftovers score nothing."
    return Question(prompt, [choice(move) for move in legal], rules="Auctions and loans")


def _accident(me: Json, tables: Tables) -> Question:
    zone = tables.zones[me["waste"]]
    lost = min(zone.growth_lost, me["growth"] - tables.start_growth)
    bribing = f"{_payment(zone.fine + tables.bribe, me, tables)}, and lose no growth"
    declining = f"{_payment(zone.fine, me, tables)}, and lose {lost or 'no'} growth"
    choices = [
        Choice(BRIBE, "Bribe", note=bribing),
        Choice(DECLINE, "Keep the card", note=declining),
    ]
    prompt = f"An accident finds you in the {zone.name} zone. Will you use your saved Bribery?"
    return Question(prompt, choices, rules="Accidents")
