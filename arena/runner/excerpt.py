"""The few lines of a faulted seat's log that a terminal shows."""

import re

LINES = 12
LINE_LENGTH = 400

_LABEL = re.compile(r"^\[[\w ]+\] ")
_LIBRARY_FRAME = re.compile(r'  File "(/|<frozen )| +at (.*[( ])?node:|\tat (java|jdk)\.\w+/')
_FRAME = re.compile(r"\s+at ")


def excerpt(log: str) -> list[str]:
    """The bot's last lines or the compiler's first, and then the runner's closing remarks."""
    lines = log.splitlines()
    texts = [_LABEL.sub("", line) for line in lines]
    end = len(lines)
    while end and texts[end - 1].startswith("Botyard: "):
        end -= 1
    if texts and texts[0].endswith("The compiler said:"):
        first_error = next((at for at, text in enumerate(texts[:end]) if "error" in text), 1)
        # The lines just above an error say where it was met. Warnings before those are left out.
        kept = [0, *range(max(first_error - 3, 1), end)][:LINES]
    else:
        kept = _without_library_frames(texts[:end])[-LINES:]
    return [lines[at][:LINE_LENGTH] for at in (*kept, *range(end, len(lines)))]


def _without_library_frames(texts: list[str]) -> list[int]:
    """Java and Node print the error above its frames, so only the first three of their frames are kept."""
    kept, frames = [], 0
    in_library = in_properties = False
    for at, text in enumerate(texts):
        # Python quotes a frame's source beneath it, indented further.
        in_library = bool(_LIBRARY_FRAME.match(text)) or (
            in_library and text.startswith("    ") and not _FRAME.match(text)
        )
        frames = frames + (not in_library) if _FRAME.match(text) else 0
        # Node lists an error's properties after its frames. Only a cause among them is worth a line.
        is_property = in_properties and "Error" not in text
        in_properties = text != "}" if in_properties else bool(_FRAME.match(text) and text.endswith(" {"))
        if text.strip() and not in_library and not is_property and frames <= 3:
            kept.append(at)
    return kept
