"""Write a starter bot that plays legally as it is.

It never overwrites a file. Edit the one function called `choose`, then try the bot with `play`.
"""

import argparse
import shlex
from pathlib import Path

from bots.starters import STARTERS, opponents, starter_files
from botyard.authoring import options
from botyard.cli import program
from botyard.errors import CommandError
from engines import GAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write it; made if need be")
    parser.add_argument(
        "--language", choices=STARTERS, default="python", type=_spelling, help="default: python"
    )


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    files = starter_files(args.game, args.language)
    try:
        _write(files, folder)
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error

    print(f"Wrote {', '.join(files)} to {folder}.")
    print(f"Edit `choose` in {folder / STARTERS[args.language][0]}, then try it:\n")
    # With ./ in front, a folder cannot be taken for a house bot or an option.
    bot = str(folder) if folder.is_absolute() or not folder.name else f"./{folder}"
    print(f"  {program()} play {shlex.join([GAMES.argument_for(args.game), bot, *opponents(args.game)])}")
    return 0


def _spelling(language: str) -> str:
    language = language.lower()
    return {"c++": "cpp", "js": "javascript", "py": "python"}.get(language, language)


def _write(files: dict[str, bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # Another language's entry file also blocks this: a folder with two entry files cannot be played.
    needed = {name.lower() for name in files} | {names[0].lower() for names in STARTERS.values()}
    if in_the_way := sorted(path.name for path in folder.iterdir() if path.name.lower() in needed):
        raise CommandError(
            f"{folder} already holds {', '.join(in_the_way)}, so nothing was written. Choose a new folder."
        )
    for name, content in files.items():
        with (folder / name).open("xb") as file:
            file.write(content)
