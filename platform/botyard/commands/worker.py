"""Run a Celery worker alone. It builds submissions and plays matches.

With --live it runs the bots of live matches instead. A site needs one worker of each kind.
"""

import argparse
import os
import warnings

from django.db import connections

from botyard.errors import UsageError
from botyard.hosting import preflight
from botyard.hosting.database import database
from botyard.hosting.games import load_games_and_warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    preflight.add_worker_arguments(parser)
    parser.add_argument("--live", action="store_true", help="serve live matches, all in one process")


def run(args: argparse.Namespace) -> int:
    if not args.workers:
        raise UsageError("--workers must be at least 1")
    preflight.check_sandbox(no_sandbox=args.no_sandbox)
    load_games_and_warn()
    with database():
        from arena.live.tasks import QUEUE
        from botyard.celery import app

        preflight.check_broker()
        connections.close_all()  # Forked processes must not share a database connection.
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would import every view.
        # Celery warns of root because tasks might be pickles. Ours are JSON, and bots run in the sandbox.
        warnings.filterwarnings("ignore", message="You're running the worker with superuser privileges")
        app.conf.worker_concurrency = 1 if args.live else args.workers
        worker = app.Worker(
            pool="prefork",
            queues=[QUEUE if args.live else app.conf.task_default_queue],
            quiet=True,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        # Silence a warning about a deliberate setting. Creating the worker enables it, so this comes after.
        warnings.filterwarnings("ignore", message=r"\s*In Celery 5.1 we introduced")
        worker.start()
        return int(worker.exitcode or 0)
