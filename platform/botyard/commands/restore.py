"""Bring a backup back, into a new data folder or an empty database.

A backup of an older release is migrated. Nothing that exists is overwritten.
"""

import argparse
import sys
from pathlib import Path

from botyard.hosting.backups import archive, restoring
from botyard.hosting.database import bring_up_to_date, database, set_up_django


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that `backup` wrote")


def run(args: argparse.Namespace) -> int:
    manifest = archive.checked_manifest(args.file)
    set_up_django()
    restoring.refuse_newer(args.file, manifest)
    with database(migrate=False):
        restoring.load(args.file, manifest)
        bring_up_to_date()
    print(f"Restored {manifest.summary()}, as they were at {manifest.made_at}.", file=sys.stderr)
    return 0
