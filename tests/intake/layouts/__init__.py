"""Small projects, laid out as authors lay them out. Each prints "got 7" if it is built and started rightly.

In the text files here, `=== ENTRY: what it is` begins a project, and `--- PATH` begins one of its files.
"""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    language: str
    entry: str
    title: str
    files: dict[str, str]


def _read(file):
    for project in re.split(r"(?m)^=== ", file.read_text())[1:]:
        heading, *parts = re.split(r"(?m)^--- (.+)\n", project)
        entry, _, title = heading.strip().partition(": ")
        yield Layout(file.stem, entry, title, dict(zip(parts[::2], parts[1::2], strict=True)))


LAYOUTS = [layout for file in sorted(Path(__file__).parent.glob("*.txt")) for layout in _read(file)]
