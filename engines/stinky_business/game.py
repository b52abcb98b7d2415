"""Stinky Business as Botyard sees it: its description, its set-up, and where the rest lives."""

from collections.abc import Sequence
from random import Random

from engines.components import Entry
from engines.encoding import Encoding
from engines.events import Json
from engines.game import Game
from engines.questions import Question
from engines.stinky_business import features
from engines.stinky_business.commentary import narrate
from engines.stinky_business.questions import ask
from engines.stinky_business.sampling import sample
from engines.stinky_business.state import StinkyState
from engines.stinky_business.tables import PLAYERS, Tables, build_tables


class StinkyBusiness(Game[Tables]):
    title = "Stinky Business"
    credit = "Piotr Jesionek (G3, 2015)"
    aim = (
        "Pick waste out of the rubbish with recycling plants, and process it on your boards for money. "
        "Cash and buildings score at the end, and waste left in your hand or landfill costs points."
    )
    players = PLAYERS
    house_values = (
        "Several values are printed only on the game's pieces, so ours stand in for them: how many cards "
        "there are of each value, the values of paper 3, plastic 4, glass and aluminium, which four cards "
        "besides aluminium are golden, the spaces on each board, the number of rows in each sector and all "
        "but three of their draws, and the number of incinerator spaces and their middle prices. "
        "Starting money comes from a published review."
    )
    key_events = frozenset({"unlock"})
    secret_points = frozenset({"Cards in hand"})
    beta = 4.1
    draw_probability = 0.026
    match_weight = 1.44

    def narrate(self, event: Json) -> str:
        return narrate(event)

    def _ask(self, view: Json, legal: Sequence[str], tables: Tables) -> Question:
        return ask(view, legal, tables)

    def _tables(self, components: Entry) -> Tables:
        return build_tables(components)

    def _new(self, players: int, seed: int, rules: int, tables: Tables) -> StinkyState:
        state = StinkyState(tables, players, seed)
        state.set_up()
        return state

    def _sample(
        self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Tables
    ) -> StinkyState:
        return sample(view, rng, events, tables)

    def _encoding(self, players: int, rules: int, tables: Tables, version: int) -> Encoding:
        return features.version_1(players, tables)


GAME = StinkyBusiness()
