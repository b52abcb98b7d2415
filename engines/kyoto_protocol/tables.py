"""The component set, checked and arranged for play. A fuel is its index in FUELS."""

from dataclasses import dataclass

from engines.components import Entry

FUELS = ("coal", "oil", "gas", "wood", "uranium")
PLAYERS = range(2, 8)
ROUNDS = 3
MOST_CARDS = 60  # of one fuel

Counts = tuple[int, ...]
"""Cards by fuel, in the order of FUELS."""


@dataclass(frozen=True, slots=True)
class Tables:
    offer: int
    cards: Counts
    box: tuple[int, ...]  # every card
    fines: tuple[Counts, ...]  # by round, then fuel
    goals: dict[int, tuple[int, ...]]  # by number of players, then round
    decks: dict[int, tuple[int, ...]]


def build_tables(components: Entry) -> Tables:
    components.only("offer", "fuels", "players")
    offer = components["offer"].integer(2, 6)

    fuels = [components["fuels"].only(*FUELS)[fuel].only("cards", "fines") for fuel in FUELS]
    cards = tuple(fuel["cards"].integer(0, MOST_CARDS) for fuel in fuels)
    fines = [[fine.integer(0, 99) for fine in fuel["fines"].items(ROUNDS)] for fuel in fuels]

    goals, decks = {}, {}
    for players in PLAYERS:
        table = components["players"].only(*map(str, PLAYERS))[str(players)].only("goals", "decks")
        goals[players] = tuple(goal.integer(0, 99) for goal in table["goals"].items(ROUNDS))
        decks[players] = tuple(size.integer(offer + 1, 100) for size in table["decks"].items(ROUNDS))
        if sum(decks[players]) > sum(cards):
            table["decks"].fail(f"needs {sum(decks[players])} cards, but the fuels have only {sum(cards)}")
    box = tuple(fuel for fuel, count in enumerate(cards) for _ in range(count))
    return Tables(offer, cards, box, tuple(zip(*fines, strict=True)), goals, decks)
