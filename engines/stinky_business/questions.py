"""Each decision as a person is asked it.

The board has the things `drawn CARD`, `hand CARD`, `board TYPE`, `tokens TYPE`, `plant SECTOR ROW N` and
`incinerator SPACE`.
"""

from collections.abc import Sequence

from engines.events import Json
from engines.phrases import counted
from engines.questions import Choice, Question
from engines.stinky_business.commentary import TIMES
from engines.stinky_business.moves import DONE, INVEST, RESIGN
from engines.stinky_business.position import BUY, DECLARE, LITTER, RECYCLE
from engines.stinky_business.tables import Card, Row, Space, Tables, Token

LIMITED, UNLIMITED = "One of these in a turn", "Any number of these"
FROM_HAND = "From your hand"


def ask(view: Json, legal: Sequence[str], tables: Tables) -> Question:
    if view["phase"] == DECLARE:
        return _declaring(view, tables)
    if view["phase"] == BUY:
        return _buying(view, legal, tables)
    choices = [_card_move(move, view, tables) for move in legal if move != DONE]
    if view["phase"] == LITTER:
        prompt = "Keep one of the cards that you drew. The others go to sector I."
        if any(choice.group == FROM_HAND for choice in choices):
            prompt += " You may first load cards from your hand."
        return Question(prompt, choices, rules="1. Littering")
    if view["phase"] == RECYCLE:
        sector = view["recycling"]["sector"]
        prompt = f"Your plant drew from sector {sector}. Keep any cards that you want, one at a time."
        done = Choice(DONE, f"Put {counted(view['drawn_size'], 'card')} back")
        return Question(prompt, [*choices, done], rules="3. Recycling and incineration")
    points = sum(tables.cards[name].points for name in _me(view)["hand"])
    note = f"{_points(points)}, as the game ends" if _is_last_round(view) else "For a later round"
    prompt = "Your boards are about to pay. Load cards from your hand now, or keep them."
    return Question(prompt, [*choices, Choice(DONE, "Keep your hand", note=note)], rules="4. Processing")


def _me(view: Json) -> Json:
    me: Json = view["players"][view["you"]]
    return me


def _is_last_round(view: Json) -> bool:
    return bool(view["round"] == view["rounds"])


def _points(points: int) -> str:
    return ("\N{MINUS SIGN}" if points < 0 else "+") + counted(abs(points), "point")


def _card_move(move: str, view: Json, tables: Tables) -> Choice:
    verb, card = tables.card_moves[move]
    name, drawn, group = card.name, [f"drawn {card.name}"], card.name.capitalize()
    if verb == "landfill":
        note = _burying_note(card, view, tables)
        return Choice(move, f"Bury {name} in your landfill", group, drawn, note, confirm=True)
    if verb == "hold":
        return Choice(move, f"Hold {name} in your hand", group, drawn, _holding_note(card, view))
    pays = f"Pays ${_income(card, view)} this round"
    if verb == "place":
        return Choice(move, f"Place {name} on its board", group, drawn, pays)
    return Choice(move, f"Load {name}", FROM_HAND, [f"hand {name}"], pays)


def _income(card: Card, view: Json) -> int:
    return int(card.value * _me(view)["boards"][card.type]["multiplier"])


def _why_no_room(card: Card, view: Json) -> str:
    """Why the card's board cannot take it now. It is empty if the board can."""
    board = _me(view)["boards"][card.type]
    if not board["capacity"]:
        return f"Your {card.type} board has no facility"
    return f"Your {card.type} board is full this round" if len(board["cards"]) == board["capacity"] else ""


def _burying_note(card: Card, view: Json, tables: Tables) -> str:
    """Gives the points, and the reason if the card can go nowhere else."""
    points = _points(card.points)
    if card.board is None:
        return f"{points}. Junk cannot go on a board or in your hand"
    if (reason := _why_no_room(card, view)) and _me(view)["hand_size"] == tables.hand_limit:
        return f"{points}. {reason}, and your hand is full"
    return points


def _holding_note(card: Card, view: Json) -> str:
    reason, points = _why_no_room(card, view), _points(card.points)
    # After the last round's investment, a board with no room can never get any.
    if reason and _is_last_round(view) and view["phase"] == RECYCLE:
        return f"{reason}. {points}, as the game ends"
    return f"{reason or f'Pays ${_income(card, view)} once loaded'}. Unused: {points}"


def _declaring(view: Json, tables: Tables) -> Question:
    money, income = _me(view)["money"], tables.resign_income
    choices = [
        Choice(INVEST, "Invest", note=f"Buy with your ${money}"),
        Choice(RESIGN, f"Sit out and take ${income}", note="Buy nothing this round"),
    ]
    prompt = "Will you invest this round? Plants find cards, and facilities turn them into money."
    if _is_last_round(view):
        prompt = f"Will you invest in the last round? Every ${tables.money_per_point} you keep is a point."
    return Question(prompt, choices, rules="2. Investment")


def _buying(view: Json, legal: Sequence[str], tables: Tables) -> Question:
    choices = [_purchase(move, view, tables) for move in legal if move != DONE]
    choices.sort(key=lambda choice: choice.group != LIMITED)
    offer = "Buy one facility, first plant or incinerator, and any multipliers and second plants."
    if view["limited_bought"]:
        offer = "You may still buy multipliers and second plants."
    prompt = f"You have ${_me(view)['money']}. {offer}"
    return Question(prompt, [*choices, Choice(DONE, "Finish buying")], rules="2. Investment")


def _purchase(move: str, view: Json, tables: Tables) -> Choice:
    item = tables.purchases[move]
    if isinstance(item, Token):
        return _token(move, item, view, tables)
    if isinstance(item, Row):
        return _plant(move, item, view, tables)
    return _incinerator(item, view, tables)


def _token(move: str, token: Token, view: Json, tables: Tables) -> Choice:
    boards = _me(view)["boards"]
    board, things = boards[token.type], [f"board {token.type}", f"tokens {token.type}"]
    if move == token.multiplier:
        note = f"The board pays {TIMES}{board['multiplier'] + 1}"
        return Choice(move, f"{token.type.capitalize()} multiplier, ${token.price}", UNLIMITED, things, note)
    note = f"The board takes {counted(board['capacity'] + 1, 'card')} a round"
    opened = sum(each["capacity"] > 0 for each in boards.values())
    if not board["capacity"]:
        points = tables.open_board_points[opened + 1] - tables.open_board_points[opened]
        note = "Opens the board for 1 card a round" + (f", {_points(points)}" if points else "")
    return Choice(move, f"{token.type.capitalize()} facility, ${token.price}", LIMITED, things, note)


def _plant(move: str, row: Row, view: Json, tables: Tables) -> Choice:
    sector = tables.sectors[row.sector]
    place, thing = f"sector {sector.name}, row {row.number}", f"plant {sector.name} {row.number}"
    if move == row.second_plant:
        note = f"Draws {counted(row.draws[1], 'card')} a round, {_points(sector.full_row_points)}"
        return Choice(move, f"Second plant in {place}, ${sector.plant_cost}", UNLIMITED, [f"{thing} 2"], note)
    cost, note = sector.plant_cost, f"Draws {counted(row.draws[0], 'card')} a round"
    if view["sectors"][sector.name]["locked"]:
        cost, note = cost + sector.unlock_cost, f"{note}. Includes ${sector.unlock_cost} to unlock"
    return Choice(move, f"Plant in {place}, ${cost}", LIMITED, [f"{thing} 1"], note)


def _incinerator(space: Space, view: Json, tables: Tables) -> Choice:
    name = f"incinerator {space.index + 1}"
    points = _points(tables.incinerator_points)
    note = f"${view['burn_rate']} a round while fuel lasts, {points}. Lower numbers burn first"
    return Choice(space.incinerator, f"{name.capitalize()}, ${space.cost}", LIMITED, [name], note)
