"""A whole request, as WSGI describes one."""

import sys
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIEnvironment

from asgiref.typing import HTTPScope
from django.utils import timezone

from arena.submissions.arrival import ARRIVAL
from botyard.hosting.web.spools import Spool

_LOOPBACK = ("127.0.0.1", "::1")


def environ_of(scope: HTTPScope, body: Spool) -> WSGIEnvironment:
    """Call it as soon as the body's last byte has come, since it notes that time."""
    headers = _headers(scope)
    headers.pop("HTTP_TRANSFER_ENCODING", None)
    headers.pop("HTTP_CONTENT_LENGTH", None)
    client, _ = scope["client"] or ("", 0)
    host, port = scope["server"] or ("localhost", 80)
    from_local_tls_proxy = client in _LOOPBACK and headers.get("HTTP_X_FORWARDED_PROTO") == "https"
    body.file.seek(0)
    return {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": headers.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(body.size),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "REMOTE_ADDR": client,
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "https" if from_local_tls_proxy else "http",
        "wsgi.input": body.file,
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
        ARRIVAL: timezone.now(),
        **headers,
    }


def _headers(scope: HTTPScope) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, raw_value in scope["headers"]:
        if b"_" in name:  # X_Forwarded_For would pass for the proxy's X-Forwarded-For.
            continue
        key, value = "HTTP_" + name.decode().upper().replace("-", "_"), raw_value.decode("latin-1")
        separator = "; " if name == b"cookie" else ","
        headers[key] = headers[key] + separator + value if key in headers else value
    return headers
