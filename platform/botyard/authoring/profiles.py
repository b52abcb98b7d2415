"""`--profile`: which bots are profiled, and the tables that show where their time went."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from arena.runner import Entrant
from arena.runner.profile import Profile
from botyard.authoring.results import aligned
from botyard.errors import UsageError

MOST_FUNCTIONS, MOST_LINES = 15, 5


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", action="store_true", help="show where a Python bot's CPU time goes")


def profiled(entrants: Sequence[Entrant], house: Sequence[str] = ()) -> list[Entrant]:
    """Marks the Python entrants to be profiled. House bots are left out unless all are house bots."""
    own = [entrant for entrant in entrants if entrant.name.partition("@")[0] not in house] or entrants
    chosen = [entrant for entrant in own if entrant.load().language == "python"]
    if not chosen:
        raise UsageError(
            f"--profile works for Python bots, and {own[0].name} is not one. "
            "To use your language's profiler, pipe in the messages that `reproduce --inputs` saves."
        )
    return [replace(entrant, profiled=entrant in chosen) for entrant in entrants]


def report(name: str, profile: Profile) -> str:
    if not (whole_us := profile.own.total()):
        return f"Profile of {name}: it used too little CPU time to be sampled. Play more matches."

    def share(spent_us: int) -> str:
        return f"{spent_us / whole_us:.1%}"

    # Half are chosen by their own time. Otherwise the callers in a deep stack would fill the whole table.
    shown = dict.fromkeys(function for function, _ in profile.own.most_common(MOST_FUNCTIONS // 2))
    shown |= dict.fromkeys(function for function, _ in profile.total.most_common())
    functions = [
        (function, share(profile.total[function]), share(profile.own[function]))
        for function in sorted(list(shown)[:MOST_FUNCTIONS], key=lambda it: -profile.total[it])
    ]
    lines = [(line, share(spent_us)) for line, spent_us in profile.lines.most_common(MOST_LINES)]
    heading = f"Profile of {name}: {whole_us / 1000:,.0f} ms of CPU time"
    tables = (
        aligned([("Function", "With its calls", "Itself"), *functions]),
        aligned([("Line", "Time"), *lines]),
    )
    return "\n\n".join([heading, *tables])
