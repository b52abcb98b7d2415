"""Write a small, whole game to change into your own.

The folder's name becomes the game's: my_game makes my-game. It never overwrites a file.
"""

import argparse
import os
import shlex
from pathlib import Path

from botyard.authoring.new_game import write_game
from botyard.cli import program


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write it; made if need be")


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    slug, names = write_game(folder)
    # With ./ in front, a folder cannot be taken for a slug or an option.
    game = shlex.quote(str(folder) if folder.is_absolute() or not folder.name else f"./{folder}")
    print(f"Wrote the game {slug} to {folder}: {', '.join(names)}.")
    print(f"Its rules are in {folder / 'game.py'}. Check it, watch a match, and run a site with it:\n")
    print(f"  {program()} check-game {game}")
    print(f"  {program()} play {game} greedy random --replay match.html")
    print(f"  BOTYARD_GAMES={shlex.quote(os.fspath(folder.absolute()))} {program()} up")
    return 0
