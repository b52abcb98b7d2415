"""What only a game's author knows about it, read from the game's probes.py."""

import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from typing import Any, Self

from engines.conformance.faults import explained
from engines.game import Game, State

Policy = Callable[[State, Random], str]

POLICIES: dict[str, Policy] = {
    "random": lambda state, rng: rng.choice(state.legal()),
    "passive": lambda state, rng: state.passive(),
    "first move": lambda state, rng: state.legal()[0],
    "last move": lambda state, rng: state.legal()[-1],
}
"""The ways in which every game is played."""

MOST_DECISIONS = 10_000

_NAMES: dict[str, tuple[Any, str]] = {
    "check": (Callable, "a function check(state, before)"),
    "scramble": (Callable, "a function scramble(state, observer, rng)"),
    "POLICIES": (Mapping, "a dict of functions policy(state, rng), by name"),
    "MOST_DECISIONS": (int, "a whole number"),
    "HAS_SECRETS": (int, "True or False"),
    "SHOWN": (set | frozenset | list | tuple, 'a set of event types, such as {"showdown"}'),
}


class ProbesError(Exception):
    """The probes cannot be loaded."""


@dataclass(frozen=True)
class Probes:
    """Each field is the name in probes.py, in lower case. docs/adding-a-game.md says what they mean."""

    file: Path | None = None
    check: Callable[[State, State], object] | None = None
    scramble: Callable[[State, int | None, Random], object] | None = None
    policies: Mapping[str, Policy] = field(default_factory=lambda: POLICIES)
    most_decisions: int = MOST_DECISIONS
    has_secrets: bool = False
    shown: Collection[str] = ()

    @classmethod
    def of(cls, game: Game[Any], file: str | Path | None = None) -> Self:
        """The probes in that file. By default they are those in the game's folder, if it has any."""
        path = Path(file or game.folder / "probes.py")
        if file is None and not path.exists():
            return cls()
        names = _names_in(path, package=str(sys.modules[type(game).__module__].__package__))
        for name, (kind, meaning) in _NAMES.items():
            if name in names and not isinstance(names[name], kind):
                raise ProbesError(f"In {path}, {name} must be {meaning}, not {names[name]!r:.60}.")
        given = {name.lower(): names[name] for name in _NAMES if name in names}
        given["policies"] = {**POLICIES, **given.get("policies", {})}
        return cls(path, **given)


def _names_in(path: Path, package: str) -> dict[str, Any]:
    """Runs the file as a module of the game's package, so that `from .game import ...` works in it."""
    spec = spec_from_file_location(f"{package}.probes".lstrip("."), path)
    if not (path.is_file() and spec and spec.loader):
        raise ProbesError(f"{path} is not a Python file, so it has no probes.")
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise ProbesError(f"{path} cannot be loaded:\n{explained(error)}") from error
    return vars(module)
