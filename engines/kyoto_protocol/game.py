"""Kyoto Protocol as Botyard sees it: its description, its set-up, and where the rest lives."""

from collections.abc import Sequence
from itertools import islice
from random import Random

from engines.chance import shuffled
from engines.components import Entry
from engines.encoding import Encoding
from engines.events import Json
from engines.game import Game
from engines.kyoto_protocol import features
from engines.kyoto_protocol.commentary import narrate
from engines.kyoto_protocol.questions import ask
from engines.kyoto_protocol.sampling import sample
from engines.kyoto_protocol.state import KyotoState
from engines.kyoto_protocol.tables import PLAYERS, Tables, build_tables
from engines.questions import Question


class KyotoProtocol(Game[Tables]):
    title = "Kyoto Protocol"
    credit = "Petri Savola (Roll D6, 2015)"
    aim = (
        "Collect fuel cards and play them in sets: every card played is a point. "
        "Each round fines those who miss the production goal, and whoever burns the most of a fuel."
    )
    players = PLAYERS
    key_events = frozenset({"closing_lap", "round_end"})
    beta = 3.6
    draw_probability = 0.001
    match_weight = 1.03

    def narrate(self, event: Json) -> str:
        return narrate(event)

    def _ask(self, view: Json, legal: Sequence[str], tables: Tables) -> Question:
        return ask(view, legal)

    def _tables(self, components: Entry) -> Tables:
        return build_tables(components)

    def _new(self, players: int, seed: int, rules: int, tables: Tables) -> KyotoState:
        # Shuffle all the cards and cut three decks. What is left over is never seen (R5).
        cards = iter(shuffled(tables.box, seed, "deck"))
        return KyotoState(
            tables, players, tuple(tuple(islice(cards, size)) for size in tables.decks[players])
        )

    def _sample(
        self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Tables
    ) -> KyotoState:
        return sample(view, rng, events, tables)

    def _encoding(self, players: int, rules: int, tables: Tables, version: int) -> Encoding:
        return features.version_1(players, tables)


GAME = KyotoProtocol()
