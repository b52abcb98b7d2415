"""Decides which of a bot's files starts it."""

from collections.abc import Collection
from pathlib import PurePosixPath

from arena.intake.errors import IntakeError, listed, shown
from arena.intake.languages import LANGUAGES, Language, language_of
from arena.intake.manifest import Manifest
from arena.intake.projects.entries import entry_instead_of, project_entry
from arena.intake.projects.node import is_config, is_uncompiled_typescript
from arena.intake.projects.reach import could_play
from arena.intake.projects.tree import Tree

_USUAL_NAMES = "main.py, main.cpp, main.rs, main.js or Main.java"
_HOW_TO_NAME = 'name it in a file called bot.toml, like this: entry = "{}"'


def find_entry(tree: Tree, manifest: Manifest, has_packages: bool) -> tuple[str, Language]:
    """The file that bot.toml names, the only source file, the top `main` file, or the project's choice.

    `has_packages` says whether node_modules came with the upload. Its files are not in the tree.
    """
    if manifest.entry is None:
        entry = _search(tree, manifest.language, has_packages)
    else:
        entry = _named(tree.paths, manifest.entry)
    language = language_of(entry)
    if language is None:
        raise IntakeError(f"bot.toml names {shown(entry)}, which is not a source file. {_supported()}")
    if manifest.language not in (None, language):
        raise IntakeError(
            f"The entry file {shown(entry)} is {language.title}, but bot.toml names another language. "
            "Correct or remove its language line."
        )
    return entry, language


def is_main(path: str) -> bool:
    return PurePosixPath(path).stem.lower() == "main"


def _named(paths: Collection[str], entry: str) -> str:
    for path in sorted(paths, key=lambda path: path.casefold() != entry.casefold()):
        if path.casefold().split() == entry.casefold().split():  # Any kind of space matches any other.
            return path
    raise IntakeError(
        f"bot.toml names {shown(entry)} as the entry file, but there is no such file. "
        f"The files are: {listed(paths)}. Give the path from the folder that bot.toml is in."
    )


def _search(tree: Tree, wanted: Language | None, has_packages: bool) -> str:
    paths = tree.paths
    sources = [path for path in paths if (language := language_of(path)) and wanted in (None, language)]
    top = min((path.count("/") for path in sources if is_main(path)), default=0)
    mains = [path for path in sources if is_main(path) and path.count("/") == top]

    # Release 0.1.0 knew only this rule. Its choice stands unless that file cannot play.
    usual = mains or sources
    if len(usual) == 1 and (len(paths) == 1 or could_play(tree, usual[0], has_packages)):
        return usual[0]

    sources = [path for path in sources if is_main(path) or not is_config(tree, path)]
    if is_uncompiled_typescript(tree, sources):
        raise IntakeError(
            "This is TypeScript, which is not compiled here. Compile it first, with npx tsc, "
            "and send the JavaScript that it makes together with package.json."
        )
    if not sources:
        kind = f"{wanted.title} source file, which bot.toml asks for," if wanted else "source file"
        raise IntakeError(f"No {kind} was found. The files are: {listed(paths)}. {_supported()}")
    if len(sources) == 1:
        return sources[0]
    if len(mains) == 1:
        return entry_instead_of(tree, mains[0], sources) or mains[0]
    if entry := project_entry(tree, sources):
        return entry
    if not mains:
        raise IntakeError(
            f"No entry file ({_USUAL_NAMES}) was found. The source files are: {listed(sources)}. "
            f"Rename the one that starts the bot, or {_HOW_TO_NAME.format(shown(min(sources)))}"
        )
    raise IntakeError(
        f"More than one file could be the entry file: {listed(mains)}. "
        f"Keep only the one that starts the bot, or {_HOW_TO_NAME.format(shown(min(mains)))}"
    )


def _supported() -> str:
    kinds = ", ".join(f"{language.title} ({language.suffixes[0]})" for language in LANGUAGES.values())
    return f"Send a bot's source code, alone or in a zip or a tar.gz, in one of: {kinds}."
