import logging


class WithoutTraceback(logging.Filter):
    """For errors that any visitor can cause, where the message says it all."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.exc_info = None
        return True
