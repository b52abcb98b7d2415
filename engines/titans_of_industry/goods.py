"""The seven goods, the symbols that stand for them on cards, and the bundles a card's lines allow."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from struct import Struct
from typing import NamedTuple

GOODS = ("wood", "stone", "brick", "tar", "concrete", "steel", "glass")
PRODUCIBLE = "producible"
SYMBOLS = {
    **{good: (good,) for good in GOODS},
    "basic": GOODS[:3],
    "intermediate": GOODS[3:5],
    "advanced": GOODS[5:],
    PRODUCIBLE: (),  # whatever this year's staffed Factories make (R12)
}

Goods = int
"""A count of each good, 16 bits apiece, so that `+`, `-` and `*` work on all seven at once.

No component set lets a seat gather even 2,000 goods, so a count's top bit is free to show a shortfall.
"""
Lines = tuple[tuple[str, int], ...]
"""A card's symbols, each with its count."""
Payments = tuple[tuple[str, Goods], ...]
"""`pay` moves, each with what it costs."""
Kinds = int
"""A set of goods, with one bit for each."""

NOTHING: Goods = 0
ONE: dict[str, Goods] = {good: 1 << 16 * place for place, good in enumerate(GOODS)}
SHORT = sum(ONE.values()) << 15
"""`(held - cost) & SHORT` is true if any good runs short."""
_COUNTS = Struct(f"<{len(GOODS)}H")


class Bundle(NamedTuple):
    goods: Goods
    named: dict[str, int]
    """Only the goods in it, as events show them."""


def count_goods(amounts: Iterable[tuple[str, int]]) -> Goods:
    return sum([ONE[good] * count for good, count in amounts])


def counts(goods: Goods) -> tuple[int, ...]:
    """In the order of GOODS.

    >>> counts(3 * ONE["wood"] + ONE["tar"] - ONE["wood"])
    (2, 0, 0, 1, 0, 0, 0)
    """
    return _COUNTS.unpack(goods.to_bytes(_COUNTS.size, "little"))


def named(goods: Goods) -> dict[str, int]:
    return {good: count for good, count in zip(GOODS, counts(goods), strict=True) if count}


def affordable(held: Goods, payments: Payments) -> tuple[str, ...]:
    moves = []
    for move, cost in payments:
        if not (held - cost) & SHORT:
            moves.append(move)
    return tuple(moves)


def kinds_in(lines: Lines) -> Kinds:
    """Every good that the lines name, their category wildcards in full.

    >>> goods_in(kinds_in((("intermediate", 2), ("wood", 1))))
    ('wood', 'tar', 'concrete')
    """
    return sum({1 << GOODS.index(good) for symbol, _ in lines for good in SYMBOLS[symbol]})


@cache
def goods_in(kinds: Kinds) -> tuple[str, ...]:
    return tuple([good for place, good in enumerate(GOODS) if kinds & 1 << place])


@lru_cache(maxsize=4096)
def bundle_in(move: str) -> Bundle:
    """
    >>> bundle_in("pay 2 wood 1 tar").named, bundle_in("produce nothing").named
    ({'wood': 2, 'tar': 1}, {})
    """
    words = move.split()
    goods = count_goods((good, int(count)) for count, good in zip(words[1::2], words[2::2], strict=False))
    return Bundle(goods, named(goods))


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


def outputs(lines: Lines, producible: tuple[str, ...], bonuses: int) -> tuple[str, ...]:
    """The `produce` moves at a Factory. With nothing producible, such a line is dropped."""
    choices = [(SYMBOLS[symbol] or producible, count) for symbol, count in lines]
    return tuple(_bundles("produce", [line for line in choices if line[0]], bonuses))


@lru_cache(maxsize=1024)
def payments(lines: Lines, producible: Kinds = 0) -> Payments:
    """The ways to pay one set. With nothing producible, such a line allows none."""
    choices = [(SYMBOLS[symbol] or goods_in(producible), count) for symbol, count in lines]
    return tuple(_bundles("pay", choices, 0).items())
