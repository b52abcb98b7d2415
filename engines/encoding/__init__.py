"""How a game's views and moves become numbers. `bots.features` applies it, and docs/training.md explains it.

A game describes its view once, as a tree of fields. The encoder, the decoder and the documentation all come
from that description.
"""

from engines.encoding.encoding import MOST_ACTIONS, CannotEncode, Encoding, NoMove, RelativeMoves
from engines.encoding.fields import Bag, Field, Fixed, Flag, Index, Number, OneOf, Ranked, Seats, Tally
from engines.encoding.groups import BySeat, Items, Listed, Maybe, Pile, Record, Some, each

__all__ = [
    "MOST_ACTIONS",
    "Bag",
    "BySeat",
    "CannotEncode",
    "Encoding",
    "Field",
    "Fixed",
    "Flag",
    "Index",
    "Items",
    "Listed",
    "Maybe",
    "NoMove",
    "Number",
    "OneOf",
    "Pile",
    "Ranked",
    "Record",
    "RelativeMoves",
    "Seats",
    "Some",
    "Tally",
    "each",
]
