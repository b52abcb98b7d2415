"""C++ and Rust: each is built into one executable."""

import struct
import sys
from collections.abc import Iterable
from pathlib import Path

from arena.intake import Bundle
from arena.runner.failures import Fault, FaultKind
from arena.runner.toolchains.recipes import Recipe, cpp_recipes, rust_recipes
from arena.runner.toolchains.toolchain import Installed, Toolchain, Tools, ask, existing, locate, require
from arena.sandbox import Spec
from arena.sandbox.spec import MIB

EXECUTABLE = "bot"
RUNTIME_MIB = 64
"""Address space for the code, the libraries and a few stacks."""


class Native(Toolchain):
    def ceiling_mib(self, memory_mib: int) -> int:
        return memory_mib + RUNTIME_MIB

    def spec(self, bot: Installed, built: Path, game: str, memory_mib: int) -> Spec:
        # Such a program dies while it is being loaded, with a signal that would pass for a crash.
        if _static_bytes(built / EXECUTABLE) > (memory_mib + RUNTIME_MIB // 2) * MIB:
            raise Fault(FaultKind.MEMORY, "The bot's global arrays alone are larger than its memory.")
        # A compiler from outside the system has its own C++ library.
        libraries = tuple(path for path in self.tools.readable if path.name in ("lib", "lib64"))
        return Spec(
            self.ceiling_mib(memory_mib) * MIB,
            bot.folder,
            command=(str(built / EXECUTABLE),),
            environment=self.tools.environment,
            readable=(built, *libraries),
        )


class Cpp(Native):
    install = "g++ 10 or later: apt install g++, or on macOS xcode-select --install"
    memory_signs = (b"std::bad_alloc",)
    build_flags = ("-std=c++20", "-O2", "-pthread", "-Wall", "-Wno-sign-compare")

    def _find(self) -> Tools:
        compiler = _c_compiler("g++")
        require("g++", ask(compiler.program, "-dumpversion"), (10,))
        return compiler

    def recipes(self, bundle: Bundle, out: Path) -> Iterable[Recipe]:
        return cpp_recipes(bundle, [str(self.tools.program), *self.build_flags], out / EXECUTABLE)


class Rust(Native):
    install = "rustc 1.63 or later, and cc to link with: rustup, or apt install rustc"
    memory_signs = (b"memory allocation of ",)
    build_flags = ("--edition=2021", "-Copt-level=3", "-Ccodegen-units=1", "-Cstrip=debuginfo")

    def _find(self) -> Tools:
        # What is on the PATH may be rustup's stand-in, which needs its owner's home.
        root = Path(ask(locate("rustc"), "--print", "sysroot")).resolve()
        program = (root / "bin" / "rustc").resolve()
        version = ask(program, "--version")
        require("rustc", version.split()[1], (1, 63))
        linker = _c_compiler("cc")
        flags = [f"-Clinker={linker.program}", "-Clinker-flavor=gcc"]
        if sys.platform == "linux":
            flags.append("-Clink-arg=-fuse-ld=bfd")  # Rust's own linker finds itself through /proc.
        readable = existing([program, root / "lib", *linker.readable])
        return Tools(version, program, readable, _environment(linker.program, readable), tuple(flags))

    def recipes(self, bundle: Bundle, out: Path) -> Iterable[Recipe]:
        compiler = [str(self.tools.program), *self.build_flags, *self.tools.flags]
        return rust_recipes(bundle, compiler, out / EXECUTABLE)


def _c_compiler(name: str) -> Tools:
    """The compiler, its assembler and linker, their headers and libraries, and no more of their prefix."""
    found = locate(name)
    # clang goes by the name that it was called by.
    program = found if "clang" in found.resolve().name else found.resolve()
    helpers = [ask(program, f"-print-prog-name={helper}") for helper in ("as", "ld", "ld.bfd")]
    prefix = found.resolve().parent.parent
    parts = ["include", "lib", "lib64", "libexec/gcc", ask(program, "-dumpmachine")]
    folders = [*(prefix / part for part in parts), Path("/usr/include"), Path("/usr/local/include")]
    named = [folder / helper for helper in helpers for folder in (program.parent, Path("/usr/bin"))]
    # A helper may be named by a path with `..` in it, and may be a link. bubblewrap needs its real file,
    # and the link itself unless one of the folders already shows it.
    links = [path.parent.resolve() / path.name for path in named]
    outside = [link for link in links if not any(map(link.is_relative_to, folders))]
    readable = existing([program, *outside, *(link.resolve() for link in links), *folders])
    environment = _environment(program, readable)
    return Tools(ask(program, "--version").partition("\n")[0], program, readable, environment)


def _environment(compiler: Path, readable: tuple[Path, ...]) -> dict[str, str]:
    """Programs find their own libraries through /proc, which the sandbox hides."""
    own = [str(path) for path in readable if path.name in ("lib", "lib64") and path.parent != Path("/usr")]
    return {"PATH": f"{compiler.parent}:/usr/bin"} | ({"LD_LIBRARY_PATH": ":".join(own)} if own else {})


def _static_bytes(executable: Path) -> int:
    """The memory that a 64-bit ELF file asks for before it runs; 0 for any other kind."""
    with executable.open("rb") as file:
        head = file.read(4096)
    if len(head) < 4096 or not head.startswith(b"\x7fELF\x02\x01"):
        return 0
    (first,), (size, count) = struct.unpack_from("<Q", head, 32), struct.unpack_from("<HH", head, 54)
    starts = [start for number in range(count) if (start := first + number * size) + 48 <= len(head)]
    segments = [struct.unpack_from("<I36xQ", head, start) for start in starts]
    return sum(length for kind, length in segments if kind == 1)
