"""Industrial Waste as Botyard sees it: its description, its set-up, and where the rest lives."""

from collections.abc import Sequence
from random import Random

from engines.components import Entry
from engines.encoding import Encoding
from engines.events import Json
from engines.game import Game
from engines.industrial_waste import features
from engines.industrial_waste.commentary import narrate
from engines.industrial_waste.questions import ask
from engines.industrial_waste.sampling import sample
from engines.industrial_waste.state import WasteState
from engines.industrial_waste.tables import PLAYERS, Tables, build_tables
from engines.questions import Question


class IndustrialWaste(Game[Tables]):
    title = "Industrial Waste"
    credit = "Jürgen Strohm (Hans im Glück and Rio Grande Games, 2001)"
    aim = (
        "Fill orders to earn cash, and score by growing your factory and making it more efficient. "
        "Every order leaves waste, and whoever has too much when an accident strikes is fined and set back."
    )
    players = PLAYERS
    house_values = (
        "The limit of 40 rounds and the highest bid of 50 are house values: they keep a game finite."
    )
    key_events = frozenset({"accident", "last_round"})
    beta = 4.4
    draw_probability = 0.001
    match_weight = 0.99

    def narrate(self, event: Json) -> str:
        return narrate(event)

    def _ask(self, view: Json, legal: Sequence[str], tables: Tables) -> Question:
        return ask(view, legal, tables)

    def _tables(self, components: Entry) -> Tables:
        return build_tables(components)

    def _new(self, players: int, seed: int, rules: int, tables: Tables) -> WasteState:
        state = WasteState(tables, players, seed)
        state.set_up()
        return state

    def _sample(
        self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Tables
    ) -> WasteState:
        return sample(view, rng, tables)

    def _encoding(self, players: int, rules: int, tables: Tables, version: int) -> Encoding:
        return features.version_1(players, tables)


GAME = IndustrialWaste()
