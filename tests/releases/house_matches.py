"""Matches among a release's house bots. They must be played move for move alike in every later release."""

import json
import shutil
from pathlib import Path

from arena.intake import from_path
from arena.runner import Clock, Deal, Entrant, Runner
from arena.sandbox import choose_confinement
from engines import GAMES

HOUSE = Path(__file__).with_name("house")
# The moves must not depend on how fast the host is.
CLOCK = Clock(bank_ms=60_000)


def play(runner, folder, match):
    """The record of one match among the bots that are stored in the folder."""
    game = GAMES[match["game"]]
    files = [
        folder / ("any_game" if name == "random" else game.slug.replace("-", "_")) / f"{name}.py"
        for name in match["bots"]
    ]
    deal = Deal(game, match["rules"], game.components, CLOCK, match["seed"])
    return runner.play(deal, [Entrant.of(file.stem, from_path(file)) for file in files])


def store(house_bots, folder, scratch):
    """Copies today's house bots, and notes how they play each game at its smallest and largest table."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(house_bots, folder, ignore=shutil.ignore_patterns("__*"))
    with Runner(scratch, choose_confinement()) as runner, (folder / "matches.jsonl").open("w") as file:
        for game in GAMES.values():
            for players in (game.players[0], game.players[-1]):
                bots = ["expert", "greedy", *["random"] * (players - 2)]
                match = {"game": game.slug, "rules": game.rules, "seed": players, "bots": bots}
                record = play(runner, folder, match)
                assert not any(seat["fault"] for seat in record["seats"])
                print(json.dumps({**match, "moves": [move["move"] for move in record["moves"]]}), file=file)
