"""Another card set is refused with the card's id, or can be played to the end."""

import json
import re
from random import Random

import pytest

from engines import ComponentError
from engines.titans_of_industry.goods import GOODS, SYMBOLS
from tests.bots.table import play
from tests.engines.playouts import decisions
from tests.engines.titans_of_industry.positions import GAME

TEXT = (GAME.folder / "components.toml").read_text()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"F02"', '"F01"', "factory[F01].id is used by two cards."),
        ('"S02"', '"B01"', "strategy[B01].id is used by two cards."),
        ('"F02"', '"wood"', "factory[wood].id must be 1 or 2 capital letters"),
        ('"F02", level = 1', '"F02", level = 2', "factory must have 18 cards of level 1, not 17."),
        ("players = 4", "players = 3", "factory must have 21 cards in use with 3 players, not 22."),
        ("{ wood = 2 }", "{ steel = 2 }", "factory[F04].makes cannot have an advanced good"),
        (
            "{ wood = 2 }",
            "{ wod = 2 }",
            "factory[F04].makes has an unknown entry 'wod'. Did you mean 'wood'?",
        ),
        ("{ wood = 2 }", "{}", "factory[F04].makes must have 1 to 4 lines of goods, not 0."),
        ("money = 3, points = 0", "money = 0, points = 0", "business[B01] must pay something"),
        ('symbols = ["wood"], ', "", "strategy[S09] lacks the entry 'symbols'."),
        ("goods = { tar = 1,", "goods = { basic = 1,", "strategy[S18].goods has an unknown entry 'basic'."),
        ('"Skyline"', '"Sky{0}"', "strategy[S06].name cannot contain { or }."),
    ],
)
def test_a_slip_is_named(right, wrong, message):
    with pytest.raises(ComponentError, match=re.escape(message)):
        GAME.read_components(TEXT.replace(right, wrong, 1).encode())


def wild_set(rng):
    """Any faces that the schema allows, with the levels spread unevenly over the table sizes."""
    data = json.loads(json.dumps(GAME.components.data))
    for kind, face in (("factory", "makes"), ("business", "takes")):
        sizes = rng.sample([card["players"] for card in data[kind]], 42)
        for card, players in zip(data[kind], sizes, strict=True):
            symbols = [*SYMBOLS] if card["level"] > 1 else [*GOODS[:5], "basic", "producible"]
            card[face] = {symbol: rng.choice([1, 1, 9]) for symbol in rng.sample(symbols, rng.randint(1, 4))}
            card |= {"players": players, "vp": rng.choice([0, 99]), "upkeep": rng.choice([0, 1, 99])}
    for card in data["strategy"]:
        if card["kind"] == "trade":
            card |= {"goods": {rng.choice(GOODS): 1}, "times": 12}
    return data


@pytest.mark.parametrize("players", GAME.players)
def test_a_wild_set_can_be_played_and_sampled(players):
    components = GAME.component_set(wild_set(Random(players)))
    state = GAME.new(players, 1, components=components)
    for turn, _ in enumerate(decisions(state, 1)):
        if turn % 10 == 0:
            assert GAME.sample(state.view(state.seat), Random(1), components).legal() == state.legal()
    assert (state.year, min(state.result().ranks)) == (1927, 1)


def test_the_house_bots_can_play_a_wild_set():
    [match] = play(GAME.slug, ["expert", "greedy", "random"], matches=1, components=wild_set(Random(0)))
    assert match.result.scores[0] > match.result.scores[2]
