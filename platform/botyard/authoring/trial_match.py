"""The last step of `check-game`: a game that works in this process may still fail in the sandbox."""

import shlex
from itertools import cycle, islice

from arena.replay import frames
from arena.runner import Clock, Deal, GameFailure, Runner
from bots.house import house_bots
from botyard.authoring.entrants import find_entrant
from botyard.authoring.options import this_host
from botyard.cli import program
from engines import GAMES, Json
from engines.conformance.faults import explained
from engines.english import counted

SEED = 1


class FailedMatch(Exception):
    """The message is the whole report."""


def play_house_bots(name: str, *, confined: bool) -> None:
    """Plays as many matches as give each house bot a seat, on the site's clock, and replays each."""
    game = GAMES.find(name)
    players, names = game.usual_players, list(house_bots(game.slug))
    deal = Deal(game, game.rules, game.components, Clock(), SEED)
    with this_host(confined=confined) as host, Runner(*host) as runner:
        for first in range(0, len(names), players):
            seated = list(islice(cycle(names), first, first + players))
            try:
                record = runner.play(deal, [find_entrant(game, bot) for bot in seated])
            except GameFailure as error:
                problem = str(error)
            else:
                if not (problem := _bot_fault(record) or _replay_fault(record)):
                    continue
            words = [
                "play",
                name,
                *seated,
                "--seed",
                str(SEED),
                "--replay",
                "match.html",
                *["--no-sandbox"] * (not confined),
            ]
            raise FailedMatch(
                f"{problem.rstrip()}\n\nTo see it for yourself:\n\n{program()} {shlex.join(words)}"
            )


def _bot_fault(record: Json) -> str:
    for seat in record["seats"]:
        if fault := seat["fault"]:
            moves = [made["move"] for made in record["moves"][: fault["turn"] or 0]]
            after = f"after {counted(len(moves), 'move')}" + f" ({', '.join(moves)})" * bool(moves)
            log = "\n".join(seat["log"].splitlines()[-20:])
            return (
                f"With {len(record['seats'])} players and the seed {SEED}, the house bot {seat['bot']} "
                f"faulted {after}. {fault['message']}\n{log}"
            )
    return ""


def _replay_fault(record: Json) -> str:
    """House bots may reach an event that the kit's own games did not."""
    try:
        frames(record)
    except Exception as error:
        moves = ", ".join(made["move"] for made in record["moves"])
        return (
            f"With {len(record['seats'])} players and the seed {SEED}, the match cannot be replayed. "
            f"Its moves were: {moves}.\n{explained(error.__cause__ or error)}"
        )
    return ""
