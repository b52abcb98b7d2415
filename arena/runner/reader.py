"""Picks a bot's reply out of its standard output, and passes everything else to its log."""

import re
from collections.abc import Callable
from typing import Any

import orjson

from arena.runner.failures import Fault, FaultKind
from arena.runner.log import Log

LONGEST_LINE = 1024 * 1024

IsReply = Callable[[dict[str, Any]], bool]

_OBJECT_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*(\{.*)\n", re.MULTILINE)


def is_ready(line: dict[str, Any]) -> bool:
    return line.get("ready") is True


def is_move_for(turn: int) -> IsReply:
    return lambda line: "move" in line and type(line.get("turn")) is int and line["turn"] == turn


def is_never_a_reply(line: dict[str, Any]) -> bool:
    return False


def _reply_in(text: bytes, is_reply: IsReply) -> dict[str, Any] | None:
    try:
        line: dict[str, Any] = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    return line if is_reply(line) else None


class Reader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._unfinished = bytearray()

    def feed(self, data: bytes, is_reply: IsReply) -> dict[str, Any] | None:
        """Takes the next bytes, however they are split. Returns the reply, if they complete it."""
        line_end = data.find(b"\n")
        if len(self._unfinished) + (len(data) if line_end < 0 else line_end) > LONGEST_LINE:
            self._log.write("stdout", bytes(self._unfinished[:200]) + b"...\n")
            self._unfinished.clear()
            raise Fault(FaultKind.OUTPUT, "The bot wrote a line of more than 1 MiB to standard output.")
        is_one_line = line_end == len(data) - 1 and not self._unfinished
        if is_one_line and data.startswith(b"{") and (reply := _reply_in(data, is_reply)):
            return reply  # Nearly every reply comes alone like this.
        self._unfinished += data
        if line_end < 0:
            return None
        whole = self._unfinished.rindex(b"\n") + 1
        lines = bytes(self._unfinished[:whole])
        del self._unfinished[:whole]

        for found in _OBJECT_LINE.finditer(lines):
            if reply := _reply_in(found[1], is_reply):
                self._log.write("stdout", lines[: found.start()] + lines[found.end() :])
                return reply
        self._log.write("stdout", lines)
        return None

    def flush(self) -> None:
        """Logs a last line that never got its newline."""
        self._log.write("stdout", bytes(self._unfinished))
        self._unfinished.clear()
