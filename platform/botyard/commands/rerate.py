"""Rebuild ladders' ratings from their stored matches.

The matches are rated in the order that was recorded, so a sound ladder gets the same numbers again. It is
safe while the site runs: the ladder waits, and visitors see the old ratings until it is done.
"""

import argparse

from tqdm import tqdm

from botyard.errors import UsageError
from botyard.hosting.database import database
from engines.english import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ladders", nargs="*", metavar="LADDER", help="a ladder's slug (default: all)")


def run(args: argparse.Namespace) -> int:
    with database():
        from arena.ladders.models import Ladder
        from arena.ladders.moderation import rerate

        ladders = {ladder.slug: ladder for ladder in Ladder.objects.order_by("slug")}
        if unknown := [slug for slug in args.ladders if slug not in ladders]:
            raise UsageError(
                f"There is no ladder {unknown[0]!r}. This site has: {', '.join(ladders) or 'none'}."
            )
        for slug in args.ladders or ladders:
            ladder = ladders[slug]
            with tqdm(desc=slug, total=ladder.numbered, unit="match", leave=False, disable=None) as bar:
                changed = rerate(ladder, bar.update)
            outcome = f"{counted(changed, 'rating', 'ratings')} changed" if changed else "the same ratings"
            print(f"{slug}: {counted(ladder.rated, 'match', 'matches')}, {outcome}.")
    return 0
