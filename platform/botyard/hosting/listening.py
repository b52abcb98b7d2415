"""The web server's socket."""

import argparse
import errno
import http.client
import ipaddress
import os
import socket

from botyard.errors import CommandError

BACKLOG = 2048


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: %(default)s)"
    )
    parser.add_argument("--port", type=port, default=8000, help="0 picks a free one (default: %(default)s)")


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: give a number from 0 to 65535")
    return int(text)


def listen(host: str, port: int) -> socket.socket:
    """Take the port. Call it before Django is set up, since it decides the default for ALLOWED_HOSTS."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen(BACKLOG)
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Choose another with --port.") from error
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from error
    # We cannot know the names by which other machines reach this one.
    bound = _bound_address(listener)
    os.environ.setdefault("BOTYARD_ALLOWED_HOSTS", _host(listener) if bound.is_loopback else "*")
    return listener


def url(listener: socket.socket) -> str:
    """Where this machine reaches the site."""
    return f"http://{_host(listener)}:{listener.getsockname()[1]}/"


def is_public(listener: socket.socket) -> bool:
    return not _bound_address(listener).is_loopback


def is_healthy(listener: socket.socket) -> bool:
    client = http.client.HTTPConnection(f"{_host(listener)}:{listener.getsockname()[1]}", timeout=1)
    try:
        client.request("GET", "/healthz", headers={"Host": "localhost"})
        return client.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        client.close()


def _bound_address(listener: socket.socket) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    return ipaddress.ip_address(listener.getsockname()[0])


def _host(listener: socket.socket) -> str:
    bound = _bound_address(listener)
    if bound.version == 6:
        return "[::1]" if bound.is_unspecified else f"[{bound}]"
    return "127.0.0.1" if bound.is_unspecified else str(bound)
