"""How a decision is put to a person: what is being asked, and each legal move in plain words.

Only the page of a live match uses this. It is all made from one seat's view, so it can give nothing away.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

FEWEST_FOR_A_NUMBER = 10
"""By default, so many moves that differ only in a final number are offered as one field for that number."""

_NUMBERED = re.compile(r"(.+) (-?[0-9]{1,9})")


class Choice(NamedTuple):
    """One legal move, as a person is offered it. In its text, seats are written `{0}`, `{1}` and so on."""

    move: str
    words: str
    """What its button says: "Play 3 coal"."""
    group: str = ""
    """The heading that it is listed under: "Play a set"."""
    things: Sequence[str] = ()
    """A click on any of these offers the move. A board names its elements with the attribute `thing`."""
    note: str = ""
    """What it costs or leads to, in a few words."""
    number: int | None = None
    """The choices of one group that have a number are offered as one field for that number."""
    confirm: bool = False
    """Whether a click on the board shows it first even if it is the only move there, as for a discard."""


class Question(NamedTuple):
    """One decision, as a person is asked it."""

    prompt: str
    """A sentence that says what to decide: "Bid for 5 materials, or pass."."""
    choices: Sequence[Choice]
    """One for each legal move, in the order in which to list them."""
    rules: str = ""
    """The heading in rules.md of the part that explains this decision."""


def plain_choices(legal: Sequence[str]) -> list[Choice]:
    """The moves as they are written, grouped by their first word. Each is its own thing on the board.

    >>> [(choice.words, choice.group) for choice in plain_choices(["take oil", "take gas", "pass"])]
    [('Take oil', 'Take'), ('Take gas', 'Take'), ('Pass', '')]
    >>> plain_choices([f"bid {amount}" for amount in range(50)])[7].number
    7
    """
    verbs = Counter(move.partition(" ")[0] for move in legal)
    stems = Counter(found[1] for move in legal if (found := _NUMBERED.fullmatch(move)))

    def choice(move: str) -> Choice:
        found, verb = _NUMBERED.fullmatch(move), move.partition(" ")[0]
        # "07" is left as it is, since a field for a number could not tell it from "7".
        if found and stems[found[1]] >= FEWEST_FOR_A_NUMBER and str(int(found[2])) == found[2]:
            return Choice(move, _as_words(move), _as_words(found[1]), [move], number=int(found[2]))
        return Choice(move, _as_words(move), _as_words(verb) if verbs[verb] > 1 else "", [move])

    return [choice(move) for move in legal]


def _as_words(move: str) -> str:
    """A word gets a capital, but a name such as "e4" does not. Braces would be taken for a seat."""
    words = move.replace("_", " ").replace("{", "(").replace("}", ")")
    return words[0].upper() + words[1:] if re.match(r"[a-z]{2,}\b", words) else words
