"""Logging filters that keep expected errors to one line."""

import logging

from arena.outages import is_outage
from botyard.hosting.database import first_line


class WithoutTraceback(logging.Filter):
    """Drops the traceback of an error that any visitor can cause, since its message is enough."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.exc_info = None
        return True


class OutageInOneLine(logging.Filter):
    """Logs an outage in one line. Every request fails in the same way, so tracebacks would hide the cause."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if error and is_outage(error):
            record.msg, record.args = f"{record.getMessage()}: {first_line(error)}", None
            record.exc_info = None
        return True
