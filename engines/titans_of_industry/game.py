"""Titans of Industry as Botyard sees it: its description, its set-up, and where the rest lives."""

from collections.abc import Sequence
from operator import attrgetter
from random import Random

from engines.chance import shuffled
from engines.components import Entry
from engines.encoding import Encoding
from engines.events import Json
from engines.game import Game
from engines.questions import Question
from engines.titans_of_industry import features
from engines.titans_of_industry.commentary import narrate
from engines.titans_of_industry.questions import ask
from engines.titans_of_industry.sampling import sample
from engines.titans_of_industry.state import TitansState
from engines.titans_of_industry.strategy_cards import deal
from engines.titans_of_industry.tables import KINDS, PLAYERS, Tables, build_tables


class TitansOfIndustry(Game[Tables]):
    title = "Titans of Industry"
    credit = "Brian Lewis (Gozer Games)"
    aim = (
        "Over seven years, buy buildings and send workers to make goods at Factories and sell them at "
        "Businesses for money or points. Most points wins, counting buildings, rent from rivals' workers "
        "and secret strategy cards, less 5 for each unpaid loan."
    )
    players = PLAYERS
    house_values = (
        "The Factory, Business and Corporate Strategy cards are ours, not the printed ones: "
        "the rulebook gives their numbers and a few examples, but not their faces."
    )
    # Leftover goods are secret too, because they depend on what the strategy cards take.
    secret_points = frozenset({"Strategy cards", "Leftover goods"})
    key_events = frozenset({"buy_strategy", "hire", "game_end"})
    beta = 5.4
    draw_probability = 0.001
    match_weight = 1.09

    def narrate(self, event: Json) -> str:
        return narrate(event)

    def _ask(self, view: Json, legal: Sequence[str], tables: Tables) -> Question:
        return ask(view, legal, tables)

    def _tables(self, components: Entry) -> Tables:
        return build_tables(components)

    def _new(self, players: int, seed: int, rules: int, tables: Tables) -> TitansState:
        # Sorting a shuffled deck by level leaves each level shuffled, with level 1 on top.
        decks = tuple(
            tuple(sorted(shuffled(deck, seed, kind), key=attrgetter("level")))
            for kind, deck in zip(KINDS, tables.decks[players], strict=True)
        )
        strategy_deck = tuple(shuffled(list(tables.strategies.values()), seed, "strategy"))
        state = TitansState(tables, decks, strategy_deck, tuple(shuffled(range(players), seed, "order")))
        deal(state)
        return state

    def _sample(
        self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Tables
    ) -> TitansState:
        return sample(view, rng, events, tables)

    def _encoding(self, players: int, rules: int, tables: Tables, version: int) -> Encoding:
        return features.version_1(players, tables)


GAME = TitansOfIndustry()
