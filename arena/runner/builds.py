"""Compiles one bot in the sandbox, and decides whose fault a failure is."""

import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from arena.intake import Bundle
from arena.runner.failures import Fault, FaultKind, HostFailure
from arena.runner.host import check_room, out_of_memory_kills
from arena.runner.toolchains import TOOLCHAINS, Toolchain
from arena.runner.toolchains.recipes import GENERATED_FOLDER, Recipe, Step
from arena.sandbox import Sandbox, Scratch, Spec
from arena.sandbox.build import run_build
from arena.sandbox.launcher.confine import THREADS
from arena.sandbox.spec import MIB

OUTPUT = "compiler-output"
VERSION = 4
"""Raise it when a build leaves different files, so that no cache serves the old ones."""


class Build(StrEnum):
    """Which of a bot's recipes to follow."""

    FIRST = "first"
    """The first that succeeds, in its language's order."""
    PLAIN = "plain"
    PROJECT = "project"

    @classmethod
    def of(cls, recipe: Recipe) -> "Build":
        return cls.PLAIN if recipe.is_plain else cls.PROJECT


@dataclass(frozen=True)
class BuildLimits:
    cpu_s: int = 60
    memory_mib: int = 2048
    """Address space, for each process."""
    disk_mib: int = 256
    processes: int = THREADS


BUILD_LIMITS = BuildLimits()

# A compiler's driver reports its helper's death as an ordinary failure, and the host keeps no record of a
# kill by hand. A bot can make the compiler print these words, so they only lead to a second build.
_MAYBE_INTERRUPTED = re.compile(
    r"signal terminated program|terminated with signal|failed: signal:|unable to execute command"
    r"|No space left on device|Disk quota exceeded|Input/output error"
    r"|Resource temporarily unavailable|Cannot allocate memory|Too many open files in system"
)
_OUT_OF_MEMORY = re.compile(r"out of memory|memory exhausted|memory allocation of|OutOfMemoryError")


def build(sandbox: Sandbox, bundle: Bundle, folder: Path, built: Path, wanted: Build) -> Recipe:
    """Makes `built`, and returns the recipe that worked. Raises a `start` Fault, or a HostFailure."""
    try:
        return _build_once(sandbox, bundle, folder, built, wanted)
    except _WorthRepeating:
        return _build_once(sandbox, bundle, folder, built, wanted)


class _WorthRepeating(Fault):
    """The host seems sound, but the compiler's output suggests that it was not a moment ago."""


def _build_once(sandbox: Sandbox, bundle: Bundle, folder: Path, built: Path, wanted: Build) -> Recipe:
    # Root's build runs as another user, so its folder is open to all, inside one that is not.
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=built.parent) as private:
        scratch = Path(private, "open")
        recipe, output = _try_recipes(sandbox, bundle, folder, scratch, wanted)
        shutil.copytree(scratch / "out", built, symlinks=True, copy_function=shutil.copyfile)
    output = recipe.warning + output
    if not any(built.iterdir()):
        raise Fault(FaultKind.START, "The bot's source holds no program.", output)
    TOOLCHAINS[bundle.language].finish_build(bundle, built)
    (built / OUTPUT).write_bytes(output.encode())
    for path in (built, *built.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755)
    return recipe


def _try_recipes(
    sandbox: Sandbox, bundle: Bundle, folder: Path, scratch: Path, wanted: Build
) -> tuple[Recipe, str]:
    """Returns the first recipe that works, and its warnings. The plain one has a CPU limit to itself."""
    toolchain = TOOLCHAINS[bundle.language]
    plain, project = (_Builder(sandbox, toolchain, folder, scratch) for _ in range(2))
    tried: list[list[Step]] = []
    recipes = toolchain.recipes(bundle, scratch / "out")
    if wanted is not Build.FIRST:
        recipes = list(recipes)
        recipes = [recipe for recipe in recipes if Build.of(recipe) is wanted] or recipes
    for recipe in recipes:
        if recipe.steps not in tried:
            tried.append(recipe.steps)
            if (output := (plain if recipe.is_plain else project).follow(recipe)) is not None:
                return recipe, output
    # The project's own errors are those that its author would see at home.
    raise (project.faults or plain.faults)[0]


@dataclass
class _Builder:
    """Follows recipes, which share one limit on CPU time."""

    sandbox: Sandbox
    toolchain: Toolchain
    folder: Path
    scratch: Path
    spent_s: float = 0
    faults: list[Fault] = field(default_factory=list)

    def follow(self, recipe: Recipe) -> str | None:
        """Returns what the compiler said, or None if the recipe failed."""
        if self.spent_s >= BUILD_LIMITS.cpu_s:
            return None
        if self.scratch.exists():
            shutil.rmtree(self.scratch)
        for made in (self.scratch, self.scratch / "out"):
            made.mkdir()
            made.chmod(0o777)
        headers = {path: text.encode() for path, text in recipe.files.items()}
        with suppress(OSError, ValueError):  # The compiler will name a header that could not be written.
            Bundle(headers, "", "").write_to(self.scratch / GENERATED_FOLDER)
        try:
            return "".join(map(self._compile, recipe.steps))
        except _WorthRepeating:
            raise
        except Fault as fault:
            self.faults.append(fault)
            return None

    def _compile(self, step: Step) -> str:
        limits, tools = BUILD_LIMITS, self.toolchain.tools
        # The date is fixed, so that a bot cannot pass validation today and refuse to compile tomorrow.
        ours = {"TMPDIR": str(self.scratch), "SOURCE_DATE_EPOCH": "0"}
        spec = Spec(
            limits.memory_mib * MIB,
            self.folder,
            command=tuple(step.command),
            environment={**step.environment, **tools.environment, **ours},
            readable=tools.readable,
            scratch=Scratch(self.scratch, limits.disk_mib * MIB, limits.cpu_s, self.spent_s),
        )
        kills_before = out_of_memory_kills()
        result = run_build(self.sandbox, spec)
        # The time of a compiler's helpers is lost when it is stopped, so it counts as having used all.
        self.spent_s += limits.cpu_s if result.exceeded else result.cpu_s
        output = result.output.replace(f"{self.scratch}/", "")
        if result.code == 0 and not result.exceeded:
            return output

        detail, ending = f"The compiler said:\n{output}" if output else "", output[-2048:]
        if result.exceeded:
            raise Fault(FaultKind.START, f"The build {result.exceeded}.", detail)
        _check_host(self.scratch, kills_before)
        if "File size limit exceeded" in ending:
            reason = f"The build filled its {limits.disk_mib} MiB of disk."
        elif _OUT_OF_MEMORY.search(ending):
            reason = f"The build ran out of its {limits.memory_mib} MiB of memory."
        else:
            reason = "The bot did not compile."
        raise (_WorthRepeating if _MAYBE_INTERRUPTED.search(ending) else Fault)(
            FaultKind.START, reason, detail
        )


def _check_host(scratch: Path, kills_before: int) -> None:
    """Raises HostFailure if the host's own state can explain a failed build."""
    if out_of_memory_kills() > kills_before:
        raise HostFailure("The host ran out of memory during a build.")
    try:
        check_room(scratch)
    except OSError as error:
        raise HostFailure(f"The host had no room for a build: {error.strerror}.") from error
