"""Finds the programs that a Makefile links. `$(shell ...)` never runs, but a plain `find` is understood."""

import posixpath
import re
import shlex
from collections import defaultdict
from contextlib import suppress

from arena.intake.projects.targets import SOURCE_SUFFIXES, Budget, Target, TooMuchWork
from arena.intake.projects.tree import Tree, is_aside, is_test, joined, stem, unique

_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s++)?([\w.-]++)\s*+([:+?!]{0,2})=\s*+(.*)")
_CONDITION = re.compile(r"(else\s++)?(ifn?eq|ifn?def)\s*+(.*)")
_BRACKET = re.compile(r"[(){},]")
_COMPILER = re.compile(r"[@-]?(\S*/)?(g\+\+|c\+\+|clang\+\+|gcc|cc|clang)(-\d+)?")


def make_targets(tree: Tree) -> list[Target]:
    """The programs of the Makefile nearest the top, in the order of their rules."""
    paths = [path for path in tree.named("GNUmakefile", "makefile", "Makefile") if not is_aside(path)]
    if not paths:
        return []
    makefile, targets = _Makefile(tree, posixpath.dirname(paths[0])), []
    with suppress(TooMuchWork):
        makefile.read(paths[0])
        for name in list(makefile.needs):
            if (
                not name.endswith((".o", ".a", ".d"))
                and "%" not in name
                and (target := makefile.target(name))
            ):
                targets.append(target)
    return targets


class _Makefile:
    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree, self._folder, self._budget = tree, folder, Budget()
        self._variables = {"CXX": "g++", "CC": "cc", "CURDIR": ".", "PWD": "."}
        self._sources = tree.ending(*SOURCE_SUFFIXES)
        self.needs: dict[str, list[str]] = defaultdict(list)
        self._recipes: dict[str, list[str]] = defaultdict(list)

    def read(self, path: str, depth: int = 0) -> None:
        text = self._tree.manifest(path)
        self._budget.spend(len(text), depth)
        rule: list[str] = []
        # For each open condition: whether this branch is taken, and whether any has been.
        branches = [(True, True)]
        for raw in text.replace("\\\n", " ").split("\n"):
            line = raw.partition("#")[0].strip()
            condition = _CONDITION.fullmatch(line)
            if (line == "else" or (condition and condition[1])) and len(branches) > 1:
                done = branches.pop()[1]
                taken = branches[-1][0] and not done and (not condition or self._holds(condition))
                branches.append((taken, done or taken))
            elif condition or line.startswith("define "):
                taken = branches[-1][0] and condition is not None and self._holds(condition)
                branches.append((taken, taken))
            elif line in ("endif", "endef") and len(branches) > 1:
                branches.pop()
            elif not (branches[-1][0] and line):
                continue
            elif raw.startswith("\t") and rule:
                self._budget.spend(len(rule))
                for name in rule:
                    self._recipes[name].append(line)
            else:
                rule = self._statement(line, depth)

    def _statement(self, line: str, depth: int) -> list[str]:
        """Returns the targets of the rule that the line begins, if it begins one."""
        if found := _ASSIGNMENT.fullmatch(line):
            name, operator, value = found.groups()
            if operator == "+":
                value = f"{self._variables.get(name, '')} {value}"
                self._budget.spend(len(value))
            if operator != "?" or name not in self._variables:
                self._variables[name] = self._expand(value) if ":" in operator else value
            return []
        if line.startswith(("include ", "-include ")):
            for name in self._expand(line).split()[1:]:
                self.read(joined(self._folder, name), depth + 1)
            return []
        targets, colon, needs = self._expand(line).partition(":")
        if not colon or "=" in needs:  # A line such as `debug: FLAGS = -g` is not a rule.
            return []
        self._budget.spend(len(targets.split()) * len(needs))
        for name in targets.split():
            self.needs[name] += needs.rpartition(":")[2].partition("|")[0].split()
        return targets.split()

    def _holds(self, condition: re.Match[str]) -> bool:
        kind, text = condition[2], condition[3]
        if kind.endswith("def"):
            return bool(self._variables.get(text)) == (kind == "ifdef")
        sides = _arguments(text, 1)[0] if text.startswith("(") else text.split()
        return (len({self._expand(side).strip(" \"'") for side in sides}) == 1) == (kind == "ifeq")

    def target(self, name: str) -> Target | None:
        """The program that this rule links, if it links one."""
        command = self._compiler_words(name)
        if self._recipes[name] and not command:
            return None
        inputs = list(unique([*self.needs[name], *command]))
        for archive in [word for word in inputs if word.endswith(".a")]:
            inputs += self.needs.get(archive, [])
        sources = unique(path for word in inputs for path in self._sources_of(word))
        if not sources:
            return None
        # Objects are compiled by their own rule, by a pattern rule, or else by Make's built-in one.
        objects = unique(word for word in inputs if word.endswith(".o"))
        self._budget.spend(len(self._recipes))
        rules = [rule for rule in list(self._recipes) if rule in objects or ("%" in rule and objects)]
        words = [word for rule in rules if not is_test(rule) for word in self._compiler_words(rule)]
        if not command or (objects and not words):
            words = _words(self._expand("$(CPPFLAGS) $(CXXFLAGS)"))
        flags = _attached([*words, *command])
        includes = [joined(self._folder, flag[2:]) for flag in flags if flag.startswith("-I")]
        return Target(list(sources), includes, flags)

    def _compiler_words(self, name: str) -> list[str]:
        """The words of the commands in this rule's recipe that run a compiler."""
        needs = self.needs.get(name, [])
        self._budget.spend(len(needs))
        self._variables |= {"@": name, "^": " ".join(needs), "<": "".join(needs[:1])}
        commands = [_words(self._expand(line)) for line in self._recipes[name]]
        return [word for words in commands if any(map(_COMPILER.fullmatch, words[:2])) for word in words]

    def _sources_of(self, word: str) -> list[str]:
        """The source files that a prerequisite or an argument stands for."""
        if word.lower().endswith(SOURCE_SUFFIXES):
            path = joined(self._folder, word)
            return self._budget.glob(self._sources, path) if "*" in word else [path]
        if not word.endswith(".o"):
            return []
        self._budget.spend(len(self._sources) + len(self.needs.get(word, [])))
        for need in self.needs.get(word, []):
            if need.endswith(SOURCE_SUFFIXES) and "%" not in need:
                return [joined(self._folder, need)]
        # build/search/plan.o comes from the source whose path ends most like its own.
        wanted = word.removesuffix(".o")
        wanted = posixpath.splitext(wanted)[0] if wanted.endswith(SOURCE_SUFFIXES) else wanted
        name = posixpath.basename(wanted)

        def likeness(path: str) -> tuple[int, bool]:
            ends = [each.split("/")[::-1] for each in (posixpath.splitext(path)[0], wanted)]
            return sum(ours == theirs for ours, theirs in zip(*ends, strict=False)), not is_aside(path)

        alike = [path for path in self._sources if name in path and stem(path) == name]
        self._budget.spend(20 * len(alike))
        return [max(alike, key=likeness)] if alike else []

    def _expand(self, text: str, depth: int = 0) -> str:
        self._budget.spend(len(text), depth)
        parts, position = [], 0
        while 0 <= (dollar := text.find("$", position)) < len(text) - 1:
            parts.append(text[position:dollar])
            if text[dollar + 1] in "({":
                arguments, position = _arguments(text, dollar + 2)
            else:
                arguments, position = [text[dollar + 1]], dollar + 2
            parts.append(self._reference(arguments, depth + 1))
        return "".join([*parts, text[position:]])

    def _reference(self, arguments: list[str], depth: int) -> str:
        """The value of one `$(...)`: a function's result, or a variable with any substitution made."""
        function, space, first = arguments[0].partition(" ")
        if function == "foreach" and len(arguments) == 3:
            results = []
            for word in self._expand(arguments[1], depth).split():
                self._variables[first.strip()] = word
                results.append(self._expand(arguments[2], depth))
            return " ".join(results)
        if space and function.replace("-", "").isalpha():
            *options, last = (self._expand(each, depth).strip() for each in (first, *arguments[1:]))
            self._budget.spend(len(last.split()) * sum(map(len, options)))
            return " ".join(self._function(function, options, last.split()))
        name, _, change = self._expand(arguments[0], depth).partition(":")
        value = self._expand(self._variables.get(name, ""), depth)
        if "=" not in change:
            return value
        self._budget.spend(len(value.split()) * len(change))
        old, _, new = change.partition("=")
        patterns = [old, new] if "%" in old else [f"%{old}", f"%{new}"]
        return " ".join(self._function("patsubst", patterns, value.split()))

    def _function(self, name: str, options: list[str], words: list[str]) -> list[str]:
        match [name, *options]:
            case ["wildcard"]:
                return [path for word in words for path in self._glob(word)]
            case ["shell"] if words[:1] == ["find"]:
                return self._find([word.strip("\"'") for word in words[1:]])
            case ["shell"] if words[:1] == ["uname"]:
                return ["Linux"]
            case ["patsubst", old, new]:
                stems = [_percent(old, word) for word in words]
                return [w if s is None else new.replace("%", s, 1) for w, s in zip(words, stems, strict=True)]
            case ["subst", old, new] if old:
                self._budget.spend(sum(word.count(old) for word in words) * len(new))
                return [word.replace(old, new) for word in words]
            case ["filter" | "filter-out", patterns]:
                found = {w for w in words if any(_percent(p, w) is not None for p in patterns.split())}
                return [word for word in words if (word in found) == (name == "filter")]
            case ["addprefix", prefix]:
                return [prefix + word for word in words]
            case ["addsuffix", ending]:
                return [word + ending for word in words]
            case ["notdir"]:
                return [posixpath.basename(word) for word in words]
            case ["dir"]:
                return [f"{posixpath.dirname(word) or '.'}/" for word in words]
            case ["basename"]:
                return [posixpath.splitext(word)[0] for word in words]
            case ["sort" | "strip" | "abspath" | "realpath"]:
                return words
        return []

    def _glob(self, pattern: str, recursive: bool = False) -> list[str]:
        """Gives paths as the pattern spells them, since `filter-out` compares text."""
        found = self._budget.glob(self._tree.paths, joined(self._folder, pattern), recursive=recursive)
        self._budget.spend(20 * len(found))
        start = "./" if pattern.startswith("./") else ""
        return [start + posixpath.relpath(f"/{path}", f"/{self._folder}") for path in found]

    def _find(self, words: list[str]) -> list[str]:
        """What `find` would print. It understands folders, -name, -type d and negated tests."""
        roots = words[: next((n for n, word in enumerate(words) if word.startswith(("-", "\\"))), len(words))]
        pairs = list(zip(["", *words], words, words[1:], strict=False))
        names = [value for before, test, value in pairs if test == "-name" and before not in ("!", "-not")]
        found = [
            path for root in roots for name in names or ["*"] for path in self._glob(f"{root}/{name}", True)
        ]
        if any(test == "-type" and value == "d" for _, test, value in pairs):
            return list(unique([*roots, *map(posixpath.dirname, found)]))
        unwanted = [value.strip("*") for before, _, value in pairs if before in ("!", "-not")]
        self._budget.spend(len(found) * len(unwanted))
        return [path for path in found if not any(part in path for part in unwanted)]


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    """The arguments from `start`, just after an opening bracket, and where the closing bracket ends."""
    arguments, depth = [], 0
    for found in _BRACKET.finditer(text, start):
        if depth == 0 and found[0] in ",)}":
            arguments.append(text[start : found.start()])
            start = found.end()
            if found[0] != ",":
                return arguments, start
        else:
            depth += (found[0] in "({") - (found[0] in ")}")
    return [""], len(text)


def _percent(pattern: str, word: str) -> str | None:
    """What the pattern's % stands for in the word, or None if the word does not match."""
    before, percent, after = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    fits = word.startswith(before) and word[len(before) :].endswith(after)
    return word[len(before) : len(word) - len(after)] if fits else None


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return []


def _attached(words: list[str]) -> list[str]:
    """The options among the words, with `-I src` written as `-Isrc`."""
    prefixes = {"-I": "-I", "-isystem": "-I", "-iquote": "-I", "-D": "-D", "-include": "-include"}
    options = (prefixes.get(before, "") + word for before, word in zip(["", *words], words, strict=False))
    return [option for option in options if option.startswith("-") and option not in prefixes]
