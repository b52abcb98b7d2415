"""Run the web server alone."""

import argparse

from botyard.hosting import listening
from botyard.hosting.database import database
from botyard.hosting.games import load_games_and_warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listening.add_address_arguments(parser)
    parser.add_argument("--socket", type=int, help=argparse.SUPPRESS)  # `up` passes its socket here.


def run(args: argparse.Namespace) -> int:
    descriptor = args.socket
    if descriptor is None:
        listener = listening.listen(args.host, args.port)
        print(f"Listening at {listening.url(listener)}", flush=True)
        descriptor = listener.detach()
    load_games_and_warn()
    with database():
        from arena.submissions.old_downloads import largest_file
        from botyard.hosting.web.limits import body_bytes
        from botyard.hosting.web.server import Server

        Server(descriptor, body_bytes(largest_file())).run()
    return 0
