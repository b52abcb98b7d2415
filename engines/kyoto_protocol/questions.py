"""A turn as a person is asked it. The board has the things `deck`, `offer FUEL`, `hand FUEL`, `up FUEL`."""

from collections.abc import Sequence

from engines.events import Json
from engines.kyoto_protocol.moves import DRAW, FLIPS, PLAYS, TAKES
from engines.kyoto_protocol.tables import FUELS, ROUNDS
from engines.phrases import listed
from engines.questions import Choice, Question

GET, PLAY, FLIP = "Get a card", "Play a set", "Flip cards"
ACTIONS = {
    GET: "take a card",
    PLAY: "play a set from your hand",
    FLIP: "flip one or two face-up cards to pollute less",
}


def ask(view: Json, legal: Sequence[str]) -> Question:
    choices = [_choice(move, view) for move in legal]
    groups = {choice.group for choice in choices}
    *first, last = [words for group, words in ACTIONS.items() if group in groups] or ["pass"]
    actions = f"{', '.join(first)}, or {last}" if first else last
    if view["turns_left"] is None:
        prompt = f"{actions.capitalize()}."
        if DRAW not in legal:
            prompt += " An offer of one fuel forbids drawing."
        if view["decks"][view["round"] - 1] == 1:
            prompt += " Getting a card now empties the deck, and leaves everyone one more turn."
        return Question(prompt, choices, rules="Your turn")
    when = "the game" if view["round"] == ROUNDS else "the round"
    return Question(f"This is your last turn of {when}: {actions}.", choices, rules="The end of a round")


def _choice(move: str, view: Json) -> Choice:
    if move in TAKES:
        fuel = FUELS[TAKES[move]]
        is_last_turn = view["round"] == ROUNDS and view["turns_left"] is not None
        note = "Too late to play it" if is_last_turn else ""
        return Choice(move, f"Take {fuel}", GET, [f"offer {fuel}"], note)
    if move == DRAW:
        return Choice(move, "Draw from the deck", GET, ["deck"])
    if move in PLAYS:
        fuel, count = FUELS[PLAYS[move][0]], PLAYS[move][1]
        return Choice(move, f"Play {count} {fuel}", PLAY, [f"hand {fuel}"], _production(view, count))
    if move in FLIPS:
        fuels = [FUELS[fuel] for fuel in FLIPS[move]]
        different = list(dict.fromkeys(fuels))
        cards = listed(f"{fuels.count(fuel)} {fuel}" for fuel in different)
        things = [f"up {fuel}" for fuel in different]
        return Choice(move, f"Flip {cards}", FLIP, things, _production(view, -len(fuels)))
    return Choice(move, "Pass")


def _production(view: Json, change: int) -> str:
    return f"Makes {view['players'][view['you']]['production'] + change} / {view['goal']} face up"
