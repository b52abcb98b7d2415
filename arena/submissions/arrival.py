"""When an upload reached this machine, which in a rush is seconds before the web server gets to it."""

import socket
import struct
import sys
from contextlib import suppress
from datetime import datetime, timedelta

from django.http import HttpRequest
from django.utils import timezone

_LAST_DATA_RECEIVED = struct.Struct("52xI")
"""Linux's `tcp_info.tcpi_last_data_recv`: milliseconds ago."""


def arrival(request: HttpRequest) -> datetime:
    """When its last byte came, by the kernel's record, so beginning early and ending late gains nothing.

    Call it once the body has been read. Where there is no such record, it is now.
    """
    waited = 0
    if sys.platform == "linux" and (connection := request.META.get("gunicorn.socket")):
        with suppress(OSError, struct.error):
            record = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
            (waited,) = _LAST_DATA_RECEIVED.unpack(record)
    return timezone.now() - timedelta(milliseconds=waited)
