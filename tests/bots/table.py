"""Plays house bots against each other in this process, to test and tune them without the sandbox.

    python -m tests.bots.table kyoto-protocol expert greedy greedy greedy --matches 400

Each bot gets the messages that the runner would send it. BOT is a house bot's name or a Python file
with a `choose` function. Seats of one bot share its module here, so it must keep no state in globals.
"""

import argparse
import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from time import process_time

import orjson

from bots.house import house_bots
from bots.kit import Player
from engines import GAMES, Result
from engines.chance import bot_seed
from engines.referee import Referee

CLOCK = {"start_ms": 10_000, "bank_ms": 2000, "increment_ms": 50, "memory_mib": 512}


@dataclass
class Match:
    """Lists are by seat, but for `moves`."""

    entrants: list[int]
    moves: list[str]
    result: Result
    cpu_ms: list[float]
    clock_ms: list[int]
    """All the time that the seat was given: the bank, and an increment for each decision asked."""

    def wins(self):
        """A shared first place splits the win."""
        return [(rank == 1) / self.result.ranks.count(1) for rank in self.result.ranks]


@cache
def chooser(slug, bot):
    file = house_bots(slug).get(bot, Path(bot))
    if not file.is_file():
        raise LookupError(
            f"{bot} is neither a file nor a house bot of {slug}: {', '.join(house_bots(slug))}."
        )
    return runpy.run_path(str(file))["choose"]


def through_json(message):
    return orjson.loads(orjson.dumps(message))


def play_match(slug, choosers, seed, rotation=0, components=None):
    """One match, with the first entrant in seat `rotation`."""
    game, players = GAMES[slug], len(choosers)
    components = game.component_set(components)
    entrants = [(seat - rotation) % players for seat in range(players)]
    start = {"type": "start", "protocol": 1, "game": slug, "rules": game.rules, "players": players}
    start |= {"components": components.data, "clock": CLOCK}
    bots = [
        Player(choosers[entrant], through_json({**start, "seat": seat, "seed": bot_seed(seed, seat)}))
        for seat, entrant in enumerate(entrants)
    ]
    referee = Referee(game.new(players, seed, components=components), players)
    moves, cpu_ms, clock_ms = [], [0.0] * players, [CLOCK["bank_ms"]] * players
    while (seat := referee.state.seat) is not None:
        move, *alternatives = referee.state.legal()
        if alternatives:
            clock_ms[seat] += CLOCK["increment_ms"]
            message = through_json({**referee.ask(), "time_ms": int(clock_ms[seat] - cpu_ms[seat])})
            began = process_time()
            move = bots[seat].move(message)
            cpu_ms[seat] += 1000 * (process_time() - began)
        referee.play(move)
        moves.append(move)
    return Match(entrants, moves, referee.state.result(), cpu_ms, clock_ms)


def play(slug, bots, matches, seed=0, components=None):
    """Deals are seeded `seed`, `seed + 1` and so on, and each is rotated through the seats.

    A bot is a house bot's name, a file, or a `choose` function.
    """
    choosers = [bot if callable(bot) else chooser(slug, bot) for bot in bots]
    rotations = len(bots) if len(set(bots)) > 1 else 1  # Equal bots would only repeat the match.
    schedule = (divmod(number, rotations) for number in range(matches))
    return [play_match(slug, choosers, seed + deal, rotation, components) for deal, rotation in schedule]


def win_shares(matches):
    """By entrant."""
    entrants = range(len(matches[0].entrants))
    return [sum(m.wins()[m.entrants.index(entrant)] for m in matches) / len(matches) for entrant in entrants]


def seat_shares(matches):
    return [sum(wins) / len(matches) for wins in zip(*(match.wins() for match in matches), strict=True)]


def report(bots, matches):
    yield f"{'bot':<16}{'wins':>7}{'score':>8}{'CPU ms':>9}{'worst':>8}{'worst share of clock':>22}"
    for entrant, (bot, share) in enumerate(zip(bots, win_shares(matches), strict=True)):
        seats = [(match, match.entrants.index(entrant)) for match in matches]
        score = fmean(match.result.scores[seat] for match, seat in seats)
        cpu = [match.cpu_ms[seat] for match, seat in seats]
        used = max(match.cpu_ms[seat] / match.clock_ms[seat] for match, seat in seats)
        yield f"{bot[-15:]:<16}{share:>7.1%}{score:>8.1f}{fmean(cpu):>9.0f}{max(cpu):>8.0f}{used:>22.0%}"
    yield f"Wins by seat over {len(matches)} matches: " + ", ".join(f"{s:.1%}" for s in seat_shares(matches))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("bots", nargs="+", metavar="BOT")
    parser.add_argument("--matches", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="the first deal's seed")
    options = parser.parse_args()
    print(*report(options.bots, play(options.game, options.bots, options.matches, options.seed)), sep="\n")
