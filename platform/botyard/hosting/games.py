"""Importing the games when one of the site's processes starts."""

import json
import os
import sys

from engines import GAMES
from engines.loading import import_time_limit

PRINTED = "_BOTYARD_PRINTED_PROBLEMS"
"""The environment variable in which `up` tells its processes what it has printed already."""


def load_games() -> dict[str, str]:
    """Imports every game, leaving out any that takes too long, and returns `GAMES.problems()`.

    Call it from the main thread, before anything else lists the games.
    """
    with import_time_limit():
        return GAMES.problems()


def load_games_and_warn(*, for_children_too: bool = False) -> None:
    """With `for_children_too`, the processes that this one starts will print only new problems."""
    problems = list(load_games().values())
    printed = json.loads(os.environ.get(PRINTED, "[]"))
    for problem in problems:
        if problem not in printed:
            print(f"Error: a game is left out. {problem}", file=sys.stderr, flush=True)
    if for_children_too:
        os.environ[PRINTED] = json.dumps(problems)
