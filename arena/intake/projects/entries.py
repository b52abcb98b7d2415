"""Finds the entry file of a project whose `main` file is missing, is one of several, or is not the bot."""

import re
from collections.abc import Callable, Iterable, Sequence

from arena.intake.languages import language_of, suffix
from arena.intake.projects import cargo, cpp, java, node, python
from arena.intake.projects.tree import Tree, is_aside, is_kit, is_test, speaks_protocol, stem, unique

Rule = Callable[[Tree], Iterable[str]]

_EXPORTS = re.compile(r"^(def |export |(module\.)?exports\b)", re.MULTILINE)
_DOES_SOMETHING = re.compile(
    r"^((if|for|while|try|with|await|void|new)\b|[(;!]|@run\b|[\w$]++(\s*+\.[\w$]++){0,9} ?\()"
    r"|^\w[^\n=]{0,80}= [\w.]{0,80}(run|main)\(",
    re.MULTILINE,
)


def project_entry(tree: Tree, sources: list[str]) -> str | None:
    """The source that a manifest names, or else the one that looks like the program."""
    return _first_fit(tree, sources, (*_DECLARED, *_INFERRED))


def entry_instead_of(tree: Tree, main: str, sources: list[str]) -> str | None:
    """The project's entry file, if its top `main` file is a library, a test or a tool. See `could_play`."""
    if _only_defines(tree, main):
        alike = [path for path in sources if language_of(path) is language_of(main)]
        return _first_fit(tree, alike, (*_DECLARED, _named("__main__", "index")))
    if speaks_protocol(tree, main) or not is_aside(main):
        return None
    others = [path for path in sources if path != main]
    if is_test(main):
        return project_entry(tree, others)
    # A tool's or an example's `main` may start the bot through a library, so this needs more proof.
    entry = _first_fit(tree, others, (cpp.declared_entries, cargo.declared_entries))
    return entry if entry and speaks_protocol(tree, entry) else None


def _only_defines(tree: Tree, path: str) -> bool:
    """Whether a script gives functions to other files, and calls none itself."""
    is_script = suffix(path) in (".py", ".js", ".mjs", ".cjs")
    return (
        is_script and bool(_EXPORTS.search(tree.text(path))) and not _DOES_SOMETHING.search(tree.text(path))
    )


def _first_fit(tree: Tree, sources: list[str], rules: Sequence[Rule]) -> str | None:
    """The first rule to leave one source decides, once tests and the like have given way to a bot."""
    allowed = set(sources)
    for rule in rules:
        found = [path for path in unique(rule(tree)) if path in allowed]
        if len(found) > 1:
            found = [path for path in found if not is_aside(path)]
        if len(found) > 1 and len(set(map(language_of, found))) == 1:
            found = [path for path in found if speaks_protocol(tree, path)]
        if len(found) == 1:
            return found[0]
    return None


def _named(*stems: str) -> Rule:
    def nearest_the_top(tree: Tree) -> list[str]:
        found = [path for path in tree.own_sources() if stem(path).lower() in stems]
        return [path for path in found if path.count("/") == found[0].count("/")]

    return nearest_the_top


def _any_source(tree: Tree) -> list[str]:
    return [path for path in tree.own_sources() if stem(path) != "__init__" and not is_kit(path)]


_DECLARED: tuple[Rule, ...] = (
    node.declared_entries,
    cpp.declared_entries,
    cargo.declared_entries,
    java.declared_entries,
    python.declared_entries,
)
_INFERRED: tuple[Rule, ...] = (_named("main", "__main__", "index"), java.programs, cpp.programs, _any_source)
