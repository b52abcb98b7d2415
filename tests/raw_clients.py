"""Clients that speak HTTP by hand, so that they can stall or misbehave. They connect to loopback only."""

import http.client
import io
import select
import socket
import zipfile
from random import Random
from urllib.parse import urlsplit

from tests.stack import PATIENCE_SECONDS

GAME = "kyoto-protocol"
MULTIPART = "multipart/form-data; boundary=part"


def connect(site, sending=b""):
    """A connection with a small receive buffer, so that the server soon notices if it is not read."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16 * 1024)
    client.settimeout(PATIENCE_SECONDS)
    client.connect(("127.0.0.1", urlsplit(site.url).port))
    client.sendall(sending)
    return client


def head(path, method="GET", version="1.1", **headers):
    """A request's line and headers. Write `Content_Length` for Content-Length."""
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()]
    return f"{method} {path} HTTP/{version}\r\nHost: localhost\r\n{''.join(lines)}\r\n".encode()


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def answer(client):
    """The response, with its body still to be read."""
    response = http.client.HTTPResponse(client)
    response.begin()
    return response


def is_dropped(client):
    """Whether the server has closed the connection. It reads nothing."""
    watch = select.poll()
    watch.register(client, select.POLLRDHUP)
    return bool(watch.poll(0))


def upload_form(name, size=0, **fields):
    """The body that uploads a bot with `size` bytes of weights, which do not compress."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as bot:
        bot.writestr("main.py", "pass")
        bot.writestr("weights.bin", Random(name).randbytes(size))
    return form_with(archive.getvalue(), name=name, **fields)


def form_with(file, **fields):
    parts = {f'"{key}"': value.encode() for key, value in {"game": GAME, **fields}.items()}
    parts['"file"; filename="bot.zip"'] = file
    start = b"--part\r\nContent-Disposition: form-data; name=%s\r\n\r\n"
    return b"".join(start % key.encode() + value + b"\r\n" for key, value in parts.items()) + b"--part--\r\n"


def upload_head(token, **headers):
    return head(
        "/api/v1/submissions", "POST", Authorization=f"Bearer {token}", Content_Type=MULTIPART, **headers
    )
