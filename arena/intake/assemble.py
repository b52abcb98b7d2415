"""Makes a bundle from the entries of an archive or a folder. Sizes and names are checked before reading."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from arena.intake.bundle import Bundle
from arena.intake.entry import find_entry, is_main
from arena.intake.errors import IntakeError, listed, shown
from arena.intake.languages import Language, java_outline, language_of, suffix
from arena.intake.limits import MAX_DEPTH, MAX_FILES, MAX_NAME_BYTES, MAX_PATH_BYTES, MAX_UNPACKED_BYTES, MIB
from arena.intake.litter import is_litter, is_node_module, tool_output
from arena.intake.manifest import MANIFEST, Manifest, read_manifest
from arena.intake.members import Member
from arena.intake.projects.python import package_name
from arena.intake.projects.tree import Tree
from arena.intake.source import clean_source

_PAPERWORK = re.compile(r"(readme|licen[cs]e|copying)(\.(md|txt|rst|pdf))?", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def assemble(members: Iterable[Member]) -> Bundle:
    kept = _without_litter(list(members))
    _check_count([member for member in kept if not is_node_module(member.path)])
    _check_depth(kept)
    kept, wrapper = _unwrapped(kept)

    own = [member for member in kept if not is_node_module(member.path)]
    _check(own)
    manifest = next((read_manifest(member) for member in own if member.path.lower() == MANIFEST), Manifest())
    has_packages = len(own) < len(kept)
    entry, language = find_entry(Tree({member.path: member.read() for member in own}), manifest, has_packages)
    if language.name == "javascript":
        _check(kept)
    else:
        kept = own

    files = _read(kept, language)
    if not files[entry].strip():
        raise IntakeError(f"{shown(entry)} is empty. Save it in your editor, then try again.")
    names = {path: _usual_spelling(path, language) for path in files}
    usual = _entry_name(entry, files[entry], language)
    if len(files) == 1 or (manifest.entry is None and is_main(entry) and is_main(usual)):
        names[entry] = usual
    if language.name == "python" and (package := package_name(Tree(files), entry, wrapper)):
        # A bot.toml that names the entry file moves with it, so that a download can be uploaded again.
        stays = MANIFEST if manifest.entry is None else None
        names |= {path: f"{package}/{name}" for path, name in names.items() if name != stays}
    _check_names(names.values())
    renamed = {names[path]: data for path, data in files.items()}
    return Bundle(renamed, names[entry], language.name, manifest.params)


def _without_litter(members: list[Member]) -> list[Member]:
    generated = tool_output(member.path for member in members)
    kept = [member for member in members if not is_litter(member.path, generated)]
    if all(is_node_module(member.path) for member in kept):
        found = f" except those of systems and tools: {listed(m.path for m in members)}" if members else ""
        raise IntakeError(f"There are no files in it{found}. Put the bot's source code in, then try again.")
    return kept


def _unwrapped(members: list[Member]) -> tuple[list[Member], str]:
    """Removes the folders that hold everything but a README or a licence, and names the innermost of them."""
    wrapper = ""
    while True:
        inner = [member for member in members if not _PAPERWORK.fullmatch(member.path)]
        tops = {
            member.path.partition("/")[:2] for member in inner if not member.path.startswith("node_modules/")
        }
        if len(tops) != 1 or not all(slash for _, slash in tops):
            return members, wrapper
        wrapper = tops.pop()[0]
        members = [replace(member, path=member.path.removeprefix(f"{wrapper}/")) for member in inner]


def _check_depth(members: list[Member]) -> None:
    for member in members:
        if member.path.count("/") > MAX_DEPTH:
            raise IntakeError(f"{shown(member.path)} is more than {MAX_DEPTH} folders deep. Move it up.")


def _check_count(members: list[Member]) -> None:
    if len(members) > MAX_FILES:
        folder, count = Counter(member.path.rpartition("/")[0] for member in members).most_common(1)[0]
        where = f", {count:,} of them in {shown(folder)}/" if folder else ""
        raise IntakeError(
            f"There are {len(members):,} files{where}, and the limit is {MAX_FILES:,}. "
            "Leave out what the bot does not need to play."
        )


def _check(members: list[Member]) -> None:
    for member in members:
        if member.oddity:
            raise IntakeError(
                f"{shown(member.path)} is {member.oddity}, and a bot may hold only ordinary files. "
                "Put a copy of the real file in its place, or remove it."
            )
    _check_count(members)
    if sum(member.size for member in members) > MAX_UNPACKED_BYTES:
        largest = max(members, key=lambda member: member.size)
        raise IntakeError(
            f"The files come to more than {MAX_UNPACKED_BYTES // MIB} MiB unpacked, which is the limit. "
            f"The largest is {shown(largest.path)}, at {largest.size / MIB:,.1f} MiB. "
            "Leave out what the bot does not need to play."
        )
    _check_names(member.path for member in members)


def _check_names(paths: Iterable[str]) -> None:
    """Every path must be one that Linux and macOS can both write, without one file replacing another."""
    spellings: dict[str, str] = {}
    for path in paths:
        parts = path.split("/")
        if _CONTROL.search(path):
            raise IntakeError(f"The name {shown(path)} has a control character in it. Rename the file.")
        if len(path.encode()) > MAX_PATH_BYTES or any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
            raise IntakeError(f"The path {shown(path)} is too long. Shorten it.")
        for name in (path, *("/".join(parts[:depth]) + "/" for depth in range(1, len(parts)))):
            other = spellings.setdefault(name.rstrip("/").casefold(), name)
            if other != name:
                raise IntakeError(
                    f"{shown(other)} and {shown(name)} count as the same name on some systems. "
                    "Rename or remove one of them."
                )


def _read(members: list[Member], language: Language) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    shared: dict[bytes, bytes] = {}  # Files that are equal take memory once.
    size = 0
    for member in members:
        path, data = member.path, member.read()
        if path.lower() == MANIFEST:
            data = clean_source(path, data)
        elif suffix(path) in language.suffixes + language.headers and not is_node_module(path):
            data = clean_source(path, data, python=language.name == "python")
        if (size := size + len(data)) > MAX_UNPACKED_BYTES:
            raise IntakeError(
                f"As UTF-8, the files come to more than {MAX_UNPACKED_BYTES // MIB} MiB, which is the limit. "
                "Leave out what the bot does not need to play."
            )
        if files.setdefault(path, shared.setdefault(data, data)) != data:
            raise IntakeError(f"The archive holds two different files called {shown(path)}. Make it afresh.")
    return files


def _usual_spelling(path: str, language: Language) -> str:
    """Lowers `helper.PY` to `helper.py` in languages whose imports leave out the ending and assume it."""
    if path.lower() == MANIFEST:
        return MANIFEST
    if language.name in ("python", "rust", "java") and language_of(path) is language:
        return str(PurePosixPath(path).with_suffix(suffix(path)))
    return path


def _entry_name(entry: str, source: bytes, language: Language) -> str:
    """The standard name for a lone file or a `main` file, so that its own name cannot change the hash."""
    name = language.entry
    if language.name == "java":
        name = f"{java_outline(source).public_type or 'Main'}.java"
    elif suffix(entry) in (".mjs", ".cjs"):
        name = f"main{suffix(entry)}"
    return str(PurePosixPath(entry).with_name(name))
