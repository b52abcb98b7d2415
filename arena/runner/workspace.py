"""The folder where bots are kept by content hash. Any number of processes may share it.

<hash>/bot/            the bot's files
<hash>/about.json      what is needed to start it without fetching them again
<hash>/build-<key>/    what one toolchain made of them, or a link to another such folder
<hash>/build-<key>.*   what is known about that build, such as whether it plays a game
"""

import fcntl
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from arena.intake import Bundle
from arena.intake.projects.python import function_to_call
from arena.intake.projects.tree import Tree
from arena.runner.toolchains import Installed
from arena.sandbox.spec import MIB

KEPT_BYTES = 2048 * MIB
KEPT_BOTS = 1000
IN_USE_S = 3600
"""A bot that was seated this recently is kept whatever the size, since it may be playing."""

_OURS = re.compile(r"[0-9a-f]{64}|draft-\w+")


def install(workspace: Path, content_hash: str, load: Callable[[], Bundle]) -> Installed:
    place = workspace / content_hash
    try:
        os.utime(place)
    except FileNotFoundError:
        _write(load(), place)
        _make_room(workspace)
    about = json.loads((place / "about.json").read_bytes())
    params, function = about.get("params", {}), about.get("function", "")
    return Installed(place / "bot", about["entry"], about["language"], about["numpy"], params, function)


@contextmanager
def sole_builder(place: Path) -> Iterator[None]:
    """Waits for any other process that is building this bot. The lock dies with its holder."""
    with (place / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for abandoned in place.glob("scratch-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        yield


@contextmanager
def private_copy(bot: Installed, built: Path) -> Iterator[tuple[Installed, Path]]:
    """A copy of a bot and of its build, for one run in which nothing stops it from writing files."""
    place = bot.folder.parent
    with tempfile.TemporaryDirectory(prefix="draft-", dir=place.parent, ignore_cleanup_errors=True) as copy:
        for folder in {bot.folder, built}:
            shutil.copytree(folder, Path(copy, folder.name), symlinks=True)
        shutil.copy(place / "package.json", copy)
        yield replace(bot, folder=Path(copy, bot.folder.name)), Path(copy, built.name)


def _write(bundle: Bundle, place: Path) -> None:
    sources = (content for name, content in bundle.files.items() if name.endswith(".py"))
    numpy = any(re.search(rb"\b(numpy|Features)\b", source) for source in sources)
    size = sum(map(len, bundle.files.values()))
    about = {"entry": bundle.entry, "language": bundle.language, "numpy": numpy, "bytes": size}
    if bundle.language == "python":
        about["function"] = function_to_call(Tree(bundle.files), bundle.entry)
    with tempfile.TemporaryDirectory(prefix="draft-", dir=place.parent) as temporary:
        draft = Path(temporary, "draft")
        bundle.write_to(draft / "bot")
        (draft / "about.json").write_text(json.dumps({**about, "params": bundle.params}))
        # Node looks upwards for this file to learn how to read a bot's modules. It is to stop here.
        (draft / "package.json").write_text("{}")
        (draft / "package.json").chmod(0o644)
        draft.chmod(0o755)
        with suppress(OSError):  # Another process got there first.
            draft.rename(place)


def _make_room(workspace: Path) -> None:
    """Removes the bots that have waited longest since their last match."""
    last_used = {}
    for place in workspace.iterdir():
        with suppress(OSError):
            if _OURS.fullmatch(place.name):
                last_used[place] = place.stat().st_mtime
    size = 0
    for count, place in enumerate(sorted(last_used, key=last_used.__getitem__, reverse=True), 1):
        abandoned = place.name.startswith("draft-")
        with suppress(OSError):
            size += 0 if abandoned else _size(place)
            unwanted = abandoned or size > KEPT_BYTES or count > KEPT_BOTS
            if unwanted and time.time() - place.stat().st_mtime > IN_USE_S:
                remove(place)


def hashes_in(workspace: Path) -> list[str]:
    return [place.name for place in workspace.glob("[0-9a-f]" * 64)]


def remove(place: Path) -> None:
    """Moves it away first, so that no other process finds it half removed."""
    with tempfile.TemporaryDirectory(prefix="draft-", dir=place.parent) as temporary:
        place.rename(Path(temporary, "old"))


def _size(place: Path) -> int:
    built = sum(path.stat().st_size for path in place.glob("build-*/*") if not path.parent.is_symlink())
    return built + int(json.loads((place / "about.json").read_bytes())["bytes"])
