"""Steps of the PettingZoo environments, with an observation and a mask, against PettingZoo's own poker."""

import time
from statistics import median

from bots.training import env
from engines import GAMES
from tests.benchmarks.peer_side import episodes
from tests.benchmarks.peers import keep_to, peer
from tests.benchmarks.rows import Row, at_least

ROUNDS = 7
SECONDS = 0.5


def rate(play):
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        steps += play()
    return steps / spent


def measure():
    keep_to(1)
    with peer("texas_holdem") as peer_rate:
        for game in GAMES.values():
            for players in sorted({game.usual_players, game.players[-1]}):
                play = episodes(env(game, players))
                play()
                pairs = [(rate(play), peer_rate(SECONDS)) for _ in range(ROUNDS)]
                ours, theirs = map(median, zip(*pairs, strict=True))
                yield at_least(
                    f"{game.title}, {players} players",
                    f"{ours:,.0f} steps/s",
                    median(one / other for one, other in pairs),
                    1,
                    "`texas_holdem_v4`",
                )
        yield Row("`texas_holdem_v4`, 4 players", f"{theirs:,.0f} steps/s")
