"""CMake's syntax, variables, conditions, loops and functions, as a release build on Linux would take them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from arena.intake.projects.targets import Budget

_TOKEN = re.compile(
    r'#\[(=*+)\[.*?(?:\]\1\]|\Z)|#[^\n]*+|(?P<word>[()]|(?:\\.|"(?:\\.|[^"\\])*+"?|[^\s()#"\\])++)', re.DOTALL
)
_VARIABLE = re.compile(r"\$(ENV)?\{([^${}]*+)\}")
_GENERATOR = re.compile(r"\$<([^$<>:]*+):?([^$<>]*+)>")
_BLOCKS = ("if", "foreach", "while", "function", "macro")
_FALSE = ("", "0", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND")
_TRUE = ("1", "ON", "YES", "TRUE", "Y")


@dataclass(frozen=True)
class Command:
    name: str
    words: list[str]


def parse(text: str) -> list[Command]:
    commands: list[Command] = []
    name, depth = "", 0
    for word in (found["word"] for found in _TOKEN.finditer(text) if found["word"]):
        if depth == 0 and word == "(":
            commands.append(Command(name.lower(), []))
        elif depth == 0:
            name = word
        elif depth > 1 or word != ")":
            commands[-1].words.append(word)
        depth = max(0, depth + (word == "(") - (word == ")"))
    return commands


class Interpreter:
    """Follows the flow of commands, and hands those that do not control it to `perform`."""

    def __init__(self) -> None:
        self.variables: dict[str, str] = {}
        self.outer: dict[str, str] = {}
        """The variables of the scope around this one, which PARENT_SCOPE sets."""
        self.budget = Budget()
        self._functions: dict[str, tuple[bool, list[str], list[Command]]] = {}
        self._depth = 0

    def perform(self, name: str, arguments: list[str]) -> None:
        raise NotImplementedError

    def run(self, commands: list[Command], scope: dict[str, str] | None = None) -> None:
        """With a `scope`, the commands get a copy of the variables, with these added."""
        before = self.variables, self.outer
        if scope is not None:
            self.budget.spend(len(self.variables))
            self.variables, self.outer = self.variables | scope, self.variables
        self._depth += 1
        self.budget.spend(10 * len(commands), self._depth)
        rest = iter(commands)
        for command in rest:
            arguments = self._arguments(command)
            if command.name in _BLOCKS:
                self._block(command.name, arguments, _branches(command, rest))
            elif command.name in self._functions:
                is_macro, names, body = self._functions[command.name]
                given = dict(zip(names, arguments, strict=False))
                given |= {"ARGN": ";".join(arguments[len(names) :]), "ARGV": ";".join(arguments)}
                self.variables.update(given if is_macro else {})
                self.run(body, None if is_macro else given)
            elif arguments:
                self.perform(command.name, arguments)
        self._depth -= 1
        self.variables, self.outer = before

    def _block(self, name: str, arguments: list[str], branches: list[tuple[Command, list[Command]]]) -> None:
        body = branches[0][1]
        if name == "if":
            for head, branch in branches:
                if head.name == "else" or self._holds(self._arguments(head)):
                    self.run(branch)
                    break
        elif name == "foreach" and arguments:
            variable, *items = arguments
            if items[:2] == ["IN", "LISTS"]:
                items = [item for each in items[2:] for item in self.items(each)]
            for item in items[2:] if items[:2] == ["IN", "ITEMS"] else items:
                self.variables[variable] = item
                self.run(body)
        elif name in ("function", "macro") and arguments:
            self._functions[arguments[0].lower()] = (name == "macro", arguments[1:], body)

    def items(self, variable: str) -> list[str]:
        return [item for item in self.value(variable).split(";") if item]

    def value(self, variable: str) -> str:
        value = self.variables.get(variable, "")
        self.budget.spend(len(value))
        return value

    def _arguments(self, command: Command) -> list[str]:
        arguments = []
        for word in command.words:
            quoted = word.startswith('"')
            text = re.sub(r'\\(["\\ ])', r"\1", word[1:-1] if quoted else word)
            changes = 1
            while changes:  # Each pass expands the innermost references.
                self.budget.spend(len(text))
                text, changes = _VARIABLE.subn(lambda found: "" if found[1] else self.value(found[2]), text)
                if not changes:
                    text, changes = _GENERATOR.subn(_generated, text)
            if command.name in ("if", "elseif"):
                arguments.append(text)
            else:
                arguments += [item for item in text.split(";") if item]
        return arguments

    def _holds(self, words: list[str]) -> bool:
        groups: list[list[str]] = [[]]
        for word in words:
            if word == "(":
                groups.append([])
            elif word == ")" and len(groups) > 1:
                inner = groups.pop()
                groups[-1].append(str(int(self._either(inner))))
            else:
                groups[-1].append(word)
        return self._either(groups[0])

    def _either(self, words: list[str]) -> bool:
        return any(all(map(self.test, _split(option, "AND"))) for option in _split(words, "OR"))

    def test(self, words: list[str]) -> bool:
        """One condition, without AND or OR. One that is not understood is false."""
        if words[:1] == ["NOT"] and len(words) <= 4:
            return not self.test(words[1:])
        match words:
            case [word]:
                return word.upper() in _TRUE or self.value(word).upper() not in _FALSE
            case ["DEFINED", name]:
                return name in self.variables
            case [left, "STREQUAL" | "EQUAL", right]:
                return (self.value(left) or left) == (self.value(right) or right)
            case [left, "MATCHES", pattern]:
                return matches(pattern, self.value(left) or left)
        return False


def matches(pattern: str, text: str) -> bool:
    """Reads a pattern as alternatives of plain text and `.*`, since a real one could run for ever."""
    for option in re.sub(r"[\\()]", "", pattern[:200]).split("|"):
        position, rest = 0, f"^{text}$"
        for piece in re.split(r"\.[*+]", option):
            if (position := rest.find(piece, position)) < 0:
                break
        else:
            return True
    return False


def _generated(found: re.Match[str]) -> str:
    """The value of a generator expression, such as $<BUILD_INTERFACE:include>."""
    name, value = found.groups()
    wanted = {
        "CONFIG": "Release",
        "CXX_COMPILER_ID": "GNU",
        "COMPILE_LANGUAGE": "CXX",
        "PLATFORM_ID": "Linux",
    }
    if name in wanted:
        return str(int(wanted[name] in value.split(",")))
    if name == "NOT":
        return str(int(value == "0"))
    return value if name in ("1", "BUILD_INTERFACE", "TARGET_OBJECTS") else ""


def _branches(head: Command, rest: Iterator[Command]) -> list[tuple[Command, list[Command]]]:
    """Takes a block from `rest`, up to its end. Only an `if` has more than one branch."""
    branches: list[tuple[Command, list[Command]]] = [(head, [])]
    depth = 1
    for command in rest:
        depth += (command.name in _BLOCKS) - (command.name.startswith("end") and command.name[3:] in _BLOCKS)
        if depth == 0:
            break
        if depth == 1 and command.name in ("elseif", "else"):
            branches.append((command, []))
        else:
            branches[-1][1].append(command)
    return branches


def _split(words: list[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for word in words:
        if word == separator:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts
