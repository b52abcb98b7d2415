"""Compiles one bot in the sandbox, and decides whose fault a failure is."""

import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.intake import Bundle
from arena.runner.failures import Fault, FaultKind, HostFailure
from arena.runner.host import check_room, out_of_memory_kills
from arena.runner.toolchains import Toolchain
from arena.runner.toolchains.recipes import Recipe
from arena.sandbox import Sandbox, Scratch, Spec
from arena.sandbox.build import run_build
from arena.sandbox.launcher.confine import THREADS
from arena.sandbox.spec import MIB

OUTPUT = "compiler-output"


@dataclass(frozen=True)
class BuildLimits:
    cpu_s: int = 60
    memory_mib: int = 2048
    """Address space, for each process."""
    disk_mib: int = 256
    processes: int = THREADS


BUILD_LIMITS = BuildLimits()

# A compiler's driver reports its helper's death as an ordinary failure, and the host keeps no record of a
# kill by hand. A bot can make the compiler print these words, so all that they earn is a second build.
_MAYBE_INTERRUPTED = re.compile(
    r"signal terminated program|terminated with signal|failed: signal:|unable to execute command"
    r"|No space left on device|Disk quota exceeded|Input/output error"
    r"|Resource temporarily unavailable|Cannot allocate memory|Too many open files in system"
)
_OUT_OF_MEMORY = re.compile(r"out of memory|memory exhausted|memory allocation of|OutOfMemoryError")


def build(sandbox: Sandbox, toolchain: Toolchain, bundle: Bundle, folder: Path, built: Path) -> None:
    """Makes `built` appear whole or not at all. Raises a `start` Fault, or a HostFailure."""
    try:
        _build_once(sandbox, toolchain, bundle, folder, built)
    except _WorthRepeating:
        _build_once(sandbox, toolchain, bundle, folder, built)


class _WorthRepeating(Fault):
    """The host seems sound, but the compiler's output suggests that it was not a moment ago."""


def _build_once(sandbox: Sandbox, toolchain: Toolchain, bundle: Bundle, folder: Path, built: Path) -> None:
    # Root's build runs as another user, so its folder is open to all, inside one that is not.
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=built.parent) as private:
        scratch = Path(private, "open")
        output = _try_recipes(sandbox, toolchain, bundle, folder, scratch)

        draft = Path(private, "draft")
        shutil.copytree(scratch / "out", draft, symlinks=True, copy_function=shutil.copyfile)
        if not any(draft.iterdir()):
            raise Fault(FaultKind.START, "The bot's source holds no program.", output)
        toolchain.finish_build(bundle, draft)
        (draft / OUTPUT).write_bytes(output.encode())
        for path in (draft, *draft.rglob("*")):
            if not path.is_symlink():
                path.chmod(0o755)
        draft.rename(built)


def _try_recipes(sandbox: Sandbox, toolchain: Toolchain, bundle: Bundle, folder: Path, scratch: Path) -> str:
    """The plain build comes first, so that a stored bot is always built as it was when it was validated."""
    plain = Recipe([toolchain.build_command(bundle, scratch / "out")])
    try:
        return _follow(plain, sandbox, toolchain, folder, scratch)
    except _WorthRepeating:
        raise
    except Fault as fault:
        first = fault
    tried, faults = [plain], []
    for recipe in toolchain.project_recipes(bundle, scratch / "out") if len(bundle.files) > 1 else ():
        if recipe not in tried:
            tried.append(recipe)
            try:
                return _follow(recipe, sandbox, toolchain, folder, scratch)
            except Fault as fault:
                faults.append(type(fault)(FaultKind.START, fault.message + recipe.advice, fault.detail))
    raise faults[0] if faults else first


def _follow(recipe: Recipe, sandbox: Sandbox, toolchain: Toolchain, folder: Path, scratch: Path) -> str:
    if scratch.exists():
        shutil.rmtree(scratch)
    for made in (scratch, scratch / "out"):
        made.mkdir()
        made.chmod(0o777)
    headers = {path: text.encode() for path, text in recipe.files.items()}
    with suppress(OSError, ValueError):  # The compiler will name a header whose path could not be written.
        Bundle(headers, "", "").write_to(scratch / "generated")
    return "".join(
        _compile(sandbox, toolchain, command, recipe.environment, folder, scratch)
        for command in recipe.commands
    )


def _compile(
    sandbox: Sandbox,
    toolchain: Toolchain,
    command: list[str],
    variables: dict[str, str],
    folder: Path,
    scratch: Path,
) -> str:
    limits = BUILD_LIMITS
    spec = Spec(
        limits.memory_mib * MIB,
        folder,
        command=tuple(command),
        # The date is fixed, so that a bot cannot pass validation today and refuse to compile tomorrow.
        environment={
            **variables,
            **toolchain.tools.environment,
            "TMPDIR": str(scratch),
            "SOURCE_DATE_EPOCH": "0",
        },
        readable=toolchain.tools.readable,
        scratch=Scratch(scratch, limits.disk_mib * MIB, limits.cpu_s),
    )
    kills_before = out_of_memory_kills()
    result = run_build(sandbox, spec)
    output = result.output.replace(f"{scratch}/", "")
    if result.code == 0 and not result.exceeded:
        return output

    detail, ending = f"The compiler said:\n{output}" if output else "", output[-2048:]
    if result.exceeded:
        raise Fault(FaultKind.START, f"The build {result.exceeded}.", detail)
    _check_host(scratch, kills_before)
    if "File size limit exceeded" in ending:
        reason = f"The build filled its {limits.disk_mib} MiB of disk."
    elif _OUT_OF_MEMORY.search(ending):
        reason = f"The build ran out of its {limits.memory_mib} MiB of memory."
    else:
        reason = "The bot did not compile."
    raise (_WorthRepeating if _MAYBE_INTERRUPTED.search(ending) else Fault)(FaultKind.START, reason, detail)


def _check_host(scratch: Path, kills_before: int) -> None:
    """Raises HostFailure if the host's own state can explain a failed build."""
    if out_of_memory_kills() > kills_before:
        raise HostFailure("The host ran out of memory during a build.")
    try:
        check_room(scratch)
    except OSError as error:
        raise HostFailure(f"The host had no room for a build: {error.strerror}.") from error
