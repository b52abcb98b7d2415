"""Show a game's rules, with every field of its views, its events and its moves.

It is the text of the game's page on a site, as Markdown. A terminal shows it a page at a time.
"""

import argparse
import pydoc
import sys

from botyard.authoring import options
from engines import GAMES
from engines.rulebook import rules_markdown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)


def run(args: argparse.Namespace) -> int:
    game = GAMES[args.game]
    facts = f"Players: {game.table_sizes}." + (f" A game by {game.credit}." if game.credit else "")
    page = "\n\n".join(filter(None, [f"# {game.title}", game.aim, facts, rules_markdown(game)]))
    if sys.stdout.isatty():
        pydoc.pager(page)
    else:
        print(page.rstrip())
    return 0
