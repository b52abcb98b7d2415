"""Builds and runs a tiny program in a language, as a bot's would be. A tool's version alone proves little."""

import io

from arena.intake import LANGUAGES, from_upload
from arena.runner.clock import Clock
from arena.runner.failures import HostFailure
from arena.runner.match import Runner
from arena.runner.open_match import Deal
from arena.runner.programs import Entrant
from engines import GAMES

# Each works out its answer, so a compiler that quotes the source in an error does not seem to have run it.
ANSWER = "ran 42"
PROGRAMS = {
    "python": "import numpy\nprint('ran', numpy.prod([6, 7]))",
    "cpp": '#include <iostream>\nint main() { std::cout << "ran " << 6 * 7 << std::endl; }',
    "rust": 'fn main() { println!("ran {}", 6 * 7); }',
    "javascript": "console.log('ran ' + 6 * 7);",
    "java": 'class Main { public static void main(String[] a) { System.out.println("ran " + 6 * 7); } }',
}


def try_language(runner: Runner, language: str) -> str | None:
    """What went wrong, or None if the program ran."""
    bundle = from_upload(LANGUAGES[language].entry, io.BytesIO(PROGRAMS[language].encode()))
    game = next(iter(GAMES.values()))
    deal = Deal(game, game.rules, game.components, Clock(), 0)
    try:
        seat = runner.play(deal, [Entrant.of("trial", bundle)] * game.players[0])["seats"][0]
    except HostFailure as failure:
        return str(failure)
    return None if ANSWER in seat["log"] else str(seat["log"]).strip()
