"""A seat's private log: one text whose lines begin `[start]`, `[turn 17]` or `[end]`."""

import re

BUDGET = 128 * 1024
"""Bytes kept for a seat in one match: half from the beginning and half from the end."""

_LINE = re.compile(r"\[(start|end|turn \d+)\] (.*)")
# Control characters would upset a terminal, and Postgres stores no NUL: show their pictures.
_VISIBLE = {code: 0x2400 + code for code in range(32) if chr(code) not in "\n\t"}


class Log:
    def __init__(self) -> None:
        self._head = bytearray()
        self._tail = bytearray()
        self.overflowed = False
        self._prefix = b"\n[start] "
        self._unfinished: str | None = None  # The source whose last line has not ended.

    def begin(self, label: str) -> None:
        """Puts what follows under that label."""
        self._prefix = b"\n[%b] " % label.encode()
        self._unfinished = None

    def write(self, source: str, data: bytes) -> None:
        """Adds any stretch of a stream. Lines from different sources are kept apart."""
        if not data:
            return
        text = data.removesuffix(b"\n").replace(b"\n", self._prefix)
        if self._unfinished != source:
            text = self._prefix + text
        self._unfinished = None if data.endswith(b"\n") else source

        room = BUDGET // 2 - len(self._head)
        self._head += text[:room]
        self._tail += text[room:]
        if (excess := len(self._tail) - BUDGET // 2) > 0:
            self.overflowed = True
            del self._tail[:excess]

    def note(self, text: str) -> None:
        """Adds a remark of the runner's own."""
        self.write("runner", f"Botyard: {text}\n".encode(errors="backslashreplace"))

    def ending(self) -> bytes:
        """Long enough to reach back past the stack trace that Node prints after its error message."""
        return bytes(self._head[-8192:] + self._tail[-8192:])[-8192:]

    def text(self) -> str:
        kept = self._with_notice_of_cut() if self.overflowed else self._head + self._tail
        text = kept.decode(errors="replace").replace("\r\n", "\n").removesuffix("\r")
        return text[1:].translate(_VISIBLE) + "\n" if text else ""

    def _with_notice_of_cut(self) -> bytearray:
        # Drop the broken line on either side of the cut, unless it is most of what there is.
        head = self._head.rpartition(b"\n")[0]
        if len(self._head) - len(head) > BUDGET // 4:
            head = self._head
        _, newline, whole_lines = self._tail.partition(b"\n")
        tail = newline + whole_lines if len(whole_lines) > BUDGET // 4 else self._prefix + self._tail
        notice = b"Botyard: the log passed %d KiB, so its middle is cut here." % (BUDGET // 1024)
        return head + tail[: tail.index(b"] ") + 2] + notice + tail


def by_turn(log: str) -> dict[str, str]:
    """A log's text under each label.

    >>> by_turn("[start] hello\\n[turn 4] one\\n[turn 4] two\\n")
    {'start': 'hello', 'turn 4': 'one\\ntwo'}
    """
    lines: dict[str, list[str]] = {}
    for line in log.split("\n"):
        if found := _LINE.fullmatch(line):
            lines.setdefault(found[1], []).append(found[2])
    return {label: "\n".join(texts) for label, texts in lines.items()}
