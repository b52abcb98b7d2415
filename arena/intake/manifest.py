"""bot.toml, the optional file that gives a bot's entry file, language, build and parameters."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from arena.intake.errors import IntakeError, listed, shown
from arena.intake.languages import LANGUAGES, Language
from arena.intake.limits import MAX_MANIFEST_BYTES
from arena.intake.members import Member, relative_path
from arena.intake.params import Params, checked_params
from arena.intake.source import clean_source
from engines.toml import TomlError, read_toml

MANIFEST = "bot.toml"
PROJECT_BUILD = 'build = "project"'

_EXAMPLE = 'A whole bot.toml can be this one line: entry = "agent.py"'
_LANGUAGES = {
    spelling: language
    for language in LANGUAGES.values()
    for spelling in (language.name, language.title.lower())
}
# In "src\bot.py" the backslash is a Windows separator, though TOML would read it as a backspace.
_SEPARATOR = re.compile(r"\\+(?!u[0-9A-Fa-f]{4})")
_ENTRY_LINE = re.compile(r"^[^\w\n]*entry\b.*", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Manifest:
    entry: str | None = None
    language: Language | None = None
    params: Params = field(default_factory=dict)
    project_build: bool = False
    """Whether to build the bot only as its project says, and never plainly."""


def read_manifest(member: Member) -> Manifest:
    if member.size > MAX_MANIFEST_BYTES:
        raise IntakeError(f"bot.toml is over {MAX_MANIFEST_BYTES // 1024} KiB. {_EXAMPLE}")
    text = clean_source(MANIFEST, member.read()).decode()
    try:
        table = read_toml(_ENTRY_LINE.sub(lambda line: _SEPARATOR.sub("/", line[0]), text))
    except TomlError as error:
        raise IntakeError(f"bot.toml {error}. {_EXAMPLE}") from error

    settings = {key.lower(): value for key, value in table.items()}
    if unknown := settings.keys() - {"entry", "language", "build", "params"}:
        raise IntakeError(
            f"bot.toml can set entry, language and build, but not {listed(unknown)}. "
            f"Parameters go under a line [params]. {_EXAMPLE}"
        )
    if len(settings) < len(table):
        raise IntakeError(f"bot.toml sets the same thing twice: {listed(table)}. Keep one.")
    params = checked_params(settings.pop("params", {}))
    if misplaced := params.keys() & {"entry", "language"}:
        raise IntakeError(f"In bot.toml, move {listed(misplaced)} above the line [params].")
    for key, value in settings.items():
        if not isinstance(value, str) or not value.strip():
            raise IntakeError(f"In bot.toml, {key} must be a name in quotes. {_EXAMPLE}")
    if settings.get("build", "project").strip().lower() != "project":
        raise IntakeError(
            f"In bot.toml, build has only one value. Write {PROJECT_BUILD}, or remove the line."
        )
    return Manifest(
        entry=relative_path(settings["entry"].strip()) if "entry" in settings else None,
        language=_language(settings["language"]) if "language" in settings else None,
        params=params,
        project_build="build" in settings,
    )


def asks_for_project_build(files: Mapping[str, bytes]) -> bool:
    """Takes a stored bot's files, so it never fails."""
    data = files.get(MANIFEST, b"")
    try:
        return read_manifest(Member(MANIFEST, len(data), lambda: data)).project_build
    except IntakeError:
        return False


def _language(name: str) -> Language:
    if language := _LANGUAGES.get(name.strip().lower()):
        return language
    raise IntakeError(f"bot.toml names the language '{shown(name)}'. Choose from: {', '.join(LANGUAGES)}.")
