"""The seven goods, the symbols that stand for them on cards, and the bundles a card's lines allow."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product
from operator import add, sub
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

Goods = tuple[int, ...]
"""Counts in the order of GOODS."""
Lines = tuple[tuple[str, int], ...]
"""A card's symbols, each with its count."""

NOTHING: Goods = (0,) * len(GOODS)


class Bundle(NamedTuple):
    counts: Goods
    named: dict[str, int]
    """Only the goods in it, as events show them."""


def plus(goods: Goods, more: Goods) -> Goods:
    return tuple(map(add, goods, more))


def minus(goods: Goods, fewer: Goods) -> Goods:
    return tuple(map(sub, goods, fewer))


def count_goods(amounts: Iterable[tuple[str, int]]) -> Goods:
    counts = dict.fromkeys(GOODS, 0)
    for good, count in amounts:
        counts[good] += count
    return tuple(counts.values())


def named(goods: Goods) -> dict[str, int]:
    return {good: count for good, count in zip(GOODS, goods, strict=True) if count}


@lru_cache(maxsize=256)
def units(good: str, count: int) -> Goods:
    return count_goods([(good, count)])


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


@lru_cache(maxsize=8192)
def outputs(lines: Lines, producible: tuple[str, ...], bonuses: int) -> tuple[str, ...]:
    """The `produce` moves at a Factory. With nothing producible, such a line is dropped."""
    choices = [(SYMBOLS[symbol] or producible, count) for symbol, count in lines]
    return tuple(_bundles("produce", [line for line in choices if line[0]], bonuses))


@lru_cache(maxsize=8192)
def payments(lines: Lines, producible: tuple[str, ...] = ()) -> tuple[tuple[str, Goods], ...]:
    """The `pay` moves for one set, with what each costs. With nothing producible, such a line allows none."""
    choices = [(SYMBOLS[symbol] or producible, count) for symbol, count in lines]
    return tuple(_bundles("pay", choices, 0).items())
