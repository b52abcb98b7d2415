"""The arguments that say what to play, and the series of matches they describe."""

import argparse
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arena.runner import Clock, Deal, HostFailure
from arena.runner.series import Series
from arena.sandbox import Confinement, NoSandbox, SandboxError, choose_confinement
from botyard.authoring.cache import local_workspace
from botyard.authoring.entrants import find_entrant
from botyard.errors import CommandError, UsageError
from botyard.processes import usable_cores
from engines import GAMES, ComponentError, ComponentSet, Game, UnknownGame
from engines.components import MAX_FILE_BYTES
from engines.loading import import_time_limit
from engines.sources import shipped_sources


def whole_number(least: int, most: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


def _seed(text: str) -> int:
    try:
        seed = int(text, 16 if len(text) == 32 or text.startswith("0x") else 10)
    except ValueError:
        seed = -1
    if not 0 <= seed < 2**128:
        raise argparse.ArgumentTypeError(f"give a whole number, or a record's 32 hex digits, not {text!r}")
    return seed


def game_slug(text: str) -> str:
    """The slug of the game that was typed, as a slug or as a path. `GAMES` then has that game."""
    try:
        with import_time_limit():
            return GAMES.find(text).slug
    except UnknownGame as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_token(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--token", help="for a private site (default: $BOTYARD_TOKEN, if it is that site's)")


def typed_game(text: str) -> str:
    """As `game_slug`, for a word that is only known to be the game once the command line has been parsed."""
    try:
        return game_slug(text)
    except argparse.ArgumentTypeError as error:
        raise UsageError(f"argument GAME: {error}") from None


def add_match_options(parser: "argparse._ActionsContainer") -> None:
    """For a command that reads a MATCH from a file or a site."""
    parser.add_argument("--match", type=whole_number(1), metavar="K", help="which record of a file, from 1")
    meaning = "the match's game, if it is not installed"
    parser.add_argument("--game", dest="game_of_match", type=game_slug, metavar="FOLDER", help=meaning)
    add_token(parser)


def add_game(parser: argparse.ArgumentParser, parse: Callable[[str], str] = game_slug) -> argparse.Action:
    meaning = f"{', '.join(shipped_sources())}, another game's name, or the path of its folder"
    return parser.add_argument("game", metavar="GAME", type=parse, help=meaning)


def add_series_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=_seed, metavar="S", help="fixes the deals (default: random)")
    parser.add_argument(
        "--jobs",
        type=whole_number(1, 256),
        default=usable_cores(),
        metavar="N",
        help="matches at once (default: all cores)",
    )
    parser.add_argument("--components", type=Path, metavar="FILE", help="another component set, as TOML")
    parser.add_argument("--no-sandbox", action="store_true", help="run unconfined: only for bots you wrote")
    clock = parser.add_argument_group("clock and memory (the defaults are the site's)")
    for name, least, meaning in (
        ("start_ms", 1, "CPU time to start"),
        ("bank_ms", 0, "CPU time for the whole match"),
        ("increment_ms", 0, "CPU time added at each decision"),
        ("memory_mib", 16, "memory that a bot can count on"),
    ):
        clock.add_argument(
            f"--{name.replace('_', '-')}",
            type=whole_number(least, 3_600_000),
            default=getattr(Clock, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )


def add_players(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, metavar="N", help="players in a match (default: the ladder's)")


def chosen_players(args: argparse.Namespace) -> int:
    game = GAMES[args.game]
    players: int = game.usual_players if args.players is None else args.players
    check_table_size(game, players)
    return players


def check_table_size(game: Game[Any], seats: int) -> None:
    if seats not in game.players:
        raise UsageError(f"{game.title} needs {game.table_sizes} bots, not {seats}.")


def _components(game: Game[Any], path: Path | None) -> ComponentSet[Any]:
    try:
        if path is None:
            return game.components
        with path.open("rb") as file:
            return game.read_components(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    except ComponentError as error:
        raise CommandError(f"{path}: {error}") from None


@contextmanager
def series_of(args: argparse.Namespace, bots: Sequence[str]) -> Iterator[Series]:
    game = GAMES[args.game]
    found = {word: find_entrant(game, word) for word in dict.fromkeys(bots)}
    clock = Clock(args.start_ms, args.bank_ms, args.increment_ms, args.memory_mib)
    seed = secrets.randbits(128) if args.seed is None else args.seed
    deal = Deal(game, game.rules, _components(game, args.components), clock, seed)
    with this_host(confined=not args.no_sandbox) as (workspace, confinement):
        yield Series(deal, [found[word] for word in bots], workspace, confinement)


@contextmanager
def this_host(*, confined: bool) -> Iterator[tuple[Path, Confinement]]:
    """Sets up the sandbox and the workspace. A host failure inside the block becomes a CommandError."""
    try:
        with local_workspace() as workspace:
            yield workspace, choose_confinement(workspace) if confined else Confinement.NONE
    except (NoSandbox, SandboxError, HostFailure) as error:
        raise CommandError(str(error)) from None
