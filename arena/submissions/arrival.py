"""Finds when an upload reached this machine, which can be seconds before a busy web server reads it."""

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
    """Gives the time at which the kernel received the last byte, so starting an upload early gains nothing.

    Call it once the body has been read. If the kernel has no such record, it gives the present time.
    """
    waited = 0
    if sys.platform == "linux" and (connection := request.META.get("gunicorn.socket")):
        with suppress(OSError, struct.error):
            record = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
            (waited,) = _LAST_DATA_RECEIVED.unpack(record)
    return timezone.now() - timedelta(milliseconds=waited)
