"""Compiles one bot in the sandbox, and decides whose fault a failure is."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from arena.intake import Bundle
from arena.runner.failures import Fault, FaultKind, HostFailure
from arena.runner.toolchains import Toolchain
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

# A compiler's driver turns its helper's death into an ordinary failure, so its words are all there is to
# go by. An author who imitates them gains nothing: the bot still has not been built.
_HOST_TROUBLE = re.compile(
    r"(Killed|Terminated|Hangup|Interrupt|Quit) signal terminated program"
    r"|terminated with signal (9|15|1|2|3) \["
    r"|failed: signal: (9|15|1|2|3) \("
    r"|unable to execute command: (Killed|Terminated)"
    r"|No space left on device|Disk quota exceeded"
)
_OUT_OF_MEMORY = re.compile(r"out of memory|memory exhausted|memory allocation of|OutOfMemoryError")


def build(sandbox: Sandbox, toolchain: Toolchain, bundle: Bundle, folder: Path, built: Path) -> None:
    """Makes `built` appear whole or not at all. Raises a `start` Fault, or a HostFailure."""
    # Root's build runs as another user, so its folder is open to all, inside one that is not.
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=built.parent) as private:
        scratch = Path(private, "open")
        for made in (scratch, scratch / "out"):
            made.mkdir()
            made.chmod(0o777)
        output = _compile(sandbox, toolchain, bundle, folder, scratch)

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


def _compile(sandbox: Sandbox, toolchain: Toolchain, bundle: Bundle, folder: Path, scratch: Path) -> str:
    limits = BUILD_LIMITS
    spec = Spec(
        limits.memory_mib * MIB,
        folder,
        command=tuple(toolchain.build_command(bundle, scratch / "out")),
        environment={**toolchain.tools.environment, "TMPDIR": str(scratch)},
        readable=toolchain.tools.readable,
        scratch=Scratch(scratch, limits.disk_mib * MIB, limits.cpu_s),
    )
    result = run_build(sandbox, spec)
    output = result.output.replace(f"{scratch}/", "")
    ending = output[-2048:]
    if result.exceeded:
        reason = f"The build {result.exceeded}."
    elif result.code == 0:
        return output
    elif found := _HOST_TROUBLE.search(ending):
        raise HostFailure(f"The host broke off a build: {found[0].strip(' [(')}.")
    elif "File size limit exceeded" in ending:
        reason = f"The build filled its {limits.disk_mib} MiB of disk."
    elif _OUT_OF_MEMORY.search(ending):
        reason = f"The build ran out of its {limits.memory_mib} MiB of memory."
    else:
        reason = "The bot did not compile."
    raise Fault(FaultKind.START, reason, f"The compiler said:\n{output}" if output else "")
