"""Save the whole site in one file. The site may be running.

The file holds password hashes, bots' sources and private logs, so only its owner may read it. An earlier
backup of that name is replaced, once the new one is whole.
"""

import argparse
import sys
from pathlib import Path

from botyard.errors import CommandError
from botyard.hosting.backups.saving import save
from botyard.hosting.database import database
from botyard.project import environment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="such as site.zip")


def run(args: argparse.Namespace) -> int:
    cluster = environment.embedded_postgres(environment.data_folder())
    if cluster and not cluster.folder.exists():
        raise CommandError(f"{cluster.data} holds no site. Check BOTYARD_DATA and DATABASE_URL.")
    with database(migrate=False):  # A backup taken before an upgrade must not migrate the database.
        manifest = save(args.file)
    print(f"Saved {manifest.summary()} in {args.file}.", file=sys.stderr)
    return 0
