"""The seven goods, the symbols that stand for them on cards, and the bundles that a card's lines allow."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from struct import Struct
from typing import NamedTuple

GOODS = ("wood", "stone", "brick", "tar", "concrete", "steel", "glass")
PRODUCIBLE = "producible"
SYMBOLS = {
    **{good: (good,) for good in GOODS},
    "basic": ("wood", "stone", "brick"),
    "intermediate": ("tar", "concrete"),
    "advanced": ("steel", "glass"),
    PRODUCIBLE: (),  # It stands for whatever this year's staffed Factories make (R12).
}

Lines = tuple[tuple[str, int], ...]
"""The symbols on a card, each with its count."""
Payments = tuple[tuple[str, "Goods"], ...]
"""`pay` moves, each with the goods that it costs."""


# Counting goods. Only this section knows how the counts are stored.

Goods = int
"""A count of each good. Use `+`, `-` and `*` on it as on a number: `2 * ONE["wood"] + ONE["tar"]`.

The seven counts are packed into one integer, 16 bits for each, so one addition changes them all. No count
comes near 2**15, so the top bit of a count is set only after a subtraction has taken it below zero.
"""
NOTHING: Goods = 0
ONE: dict[str, Goods] = {good: 1 << 16 * place for place, good in enumerate(GOODS)}
SHORT = sum(ONE.values()) << 15  # These are the top bits of the seven counts.
_COUNTS = Struct(f"<{len(GOODS)}H")


def count_goods(amounts: Iterable[tuple[str, int]]) -> Goods:
    return sum([ONE[good] * count for good, count in amounts])


def counts(goods: Goods) -> tuple[int, ...]:
    """The seven counts, in the order of GOODS.

    >>> counts(3 * ONE["wood"] + ONE["tar"] - ONE["wood"])
    (2, 0, 0, 1, 0, 0, 0)
    """
    return _COUNTS.unpack(goods.to_bytes(_COUNTS.size, "little"))


def named(goods: Goods) -> dict[str, int]:
    """The counts by name, without zeros, as events show them."""
    return {good: count for good, count in zip(GOODS, counts(goods), strict=True) if count}


def has_enough(held: Goods, cost: Goods) -> bool:
    return not (held - cost) & SHORT


def affordable(held: Goods, payments: Payments) -> tuple[str, ...]:
    """The `pay` moves that can be made with the goods held."""
    moves: tuple[str, ...] = ()
    for move, cost in payments:
        if not (held - cost) & SHORT:  # This is `has_enough`, written out for speed.
            moves += (move,)
    return moves


# Reading a card's lines

Kinds = int
"""A set of goods, stored as one bit for each. `|` joins two sets, and `goods_in` lists one."""
NO_KINDS: Kinds = 0


def kinds_in(lines: Lines) -> Kinds:
    """Every good that the lines name. A class such as `basic` names all of its goods.

    >>> goods_in(kinds_in((("intermediate", 2), ("wood", 1))))
    ('wood', 'tar', 'concrete')
    """
    return sum({1 << GOODS.index(good) for symbol, _ in lines for good in SYMBOLS[symbol]})


@cache
def goods_in(kinds: Kinds) -> tuple[str, ...]:
    return tuple([good for place, good in enumerate(GOODS) if kinds & 1 << place])


def outputs(lines: Lines, producible: tuple[str, ...], bonuses: int) -> tuple[str, ...]:
    """The `produce` moves at a Factory. If nothing is producible, a `producible` line gives nothing."""
    choices = [(SYMBOLS[symbol] or producible, count) for symbol, count in lines]
    return tuple(_bundles("produce", [(goods, count) for goods, count in choices if goods], bonuses))


@lru_cache(maxsize=1024)
def payments(lines: Lines, producible: Kinds = NO_KINDS) -> Payments:
    """The ways to pay one set. If nothing is producible, a `producible` line cannot be paid."""
    choices = [(SYMBOLS[symbol] or goods_in(producible), count) for symbol, count in lines]
    return tuple(_bundles("pay", choices, 0).items())


def _bundles(verb: str, lines: Sequence[tuple[Sequence[str], int]], bonuses: int) -> dict[str, Goods]:
    """Each line is one good (R13), and each bonus adds a unit to one line. Equal bundles are one move."""
    moves = {}
    for goods in product(*(choices for choices, _ in lines)):
        amounts = [(good, count) for good, (_, count) in zip(goods, lines, strict=True)]
        for extras in combinations_with_replacement(goods, bonuses if goods else 0):
            bundle = count_goods([*amounts, *((good, 1) for good in extras)])
            words = " ".join(f"{count} {good}" for good, count in named(bundle).items())
            moves[f"{verb} {words or 'nothing'}"] = bundle
    return moves


class Bundle(NamedTuple):
    goods: Goods
    named: dict[str, int]


@lru_cache(maxsize=4096)
def bundle_in(move: str) -> Bundle:
    """The goods that a `produce` or `pay` move names.

    >>> bundle_in("pay 2 wood 1 tar").named, bundle_in("produce nothing").named
    ({'wood': 2, 'tar': 1}, {})
    """
    words = move.split()
    goods = count_goods((good, int(count)) for count, good in zip(words[1::2], words[2::2], strict=False))
    return Bundle(goods, named(goods))
