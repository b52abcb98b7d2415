"""The commands that build a project as its usual tool would. They are tried when the plain build fails."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena.intake.projects.cargo import crates
from arena.intake.projects.cpp import declared_program, inferred_program
from arena.intake.projects.targets import GENERATED, Target
from arena.intake.projects.tree import Tree, is_aside

# Any other flag in a manifest is dropped, since some would make the compiler run or load a program.
_CPP_FLAG = re.compile(
    r"-D\w+(=[ -~]{0,200})?|-std=(c|gnu)\+\+(11|14|17|20|2a|2b)|-fopenmp|-fpermissive"
    r"|-march=native|-m(avx2?|bmi2?|popcnt|lzcnt|fma|sse4\.[12])"
)
_MOST_FLAGS = 100


@dataclass(frozen=True)
class Recipe:
    commands: list[list[str]]
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """Written first, in the `generated` folder beside the output folder."""
    advice: str = ""
    """Added to the public message if the build fails, so it quotes nothing of the bot."""


def cpp_recipes(tree: Tree, entry: str, compiler: list[str], executable: Path) -> Iterator[Recipe]:
    declared, inferred = declared_program(tree, entry), inferred_program(tree, entry)
    known = declared or Target()
    flags = [flag.replace("++23", "++2b") for flag in known.flags]
    flags = [flag for flag in flags if _CPP_FLAG.fullmatch(flag)][-_MOST_FLAGS:]
    scratch = executable.parent.parent
    advice = " Its CMakeLists.txt asks for a package, and bots have only the standard library."
    for target in filter(None, (declared, inferred)):
        options = [
            *[
                f"-I{scratch}/generated{path.removeprefix(GENERATED)}"
                if path.startswith("/")
                else f"-I./{path}"
                for path in dict.fromkeys([*known.includes, *target.includes])
                if path.startswith(GENERATED) or not path.startswith(("/", ".."))
            ][:_MOST_FLAGS],
            "-idirafter",
            ".",
            "-idirafter",
            "include",
        ]
        # A project that never says extern "C" compiles its .c files as C++.
        links_c = any('extern "C"' in tree.text(path) for path in tree.ending(".h", ".hpp", ".cpp", ".cc"))
        c_files = [f"./{path}" for path in sorted(target.sources) if path.endswith(".c") and links_c]
        cpp_files = [f"./{path}" for path in sorted(target.sources) if f"./{path}" not in c_files]
        command = [*compiler, *flags, *options, "-x", "c++", *cpp_files, "-o", str(executable)]
        commands = [command]
        if c_files:
            c_flags = ["-O2", *(flag for flag in flags if flag.startswith(("-D", "-m"))), *options]
            combined = str(scratch / "c.o")
            commands.insert(
                0, [compiler[0], *c_flags, "-r", "-nostdlib", "-x", "c", *c_files, "-o", combined]
            )
            command += ["-x", "none", combined]
        yield Recipe(commands, files=known.generated, advice=advice if known.packages else "")


def cargo_recipes(tree: Tree, entry: str, compiler: list[str], executable: Path) -> Iterator[Recipe]:
    if not (found := crates(tree, entry)):
        return
    scratch, commands = executable.parent.parent, []
    for crate in found:
        is_program = crate is found[-1]
        command = [flag for flag in compiler if not flag.startswith("--edition")]
        command += [f"--edition={crate.edition}", f"--crate-name={crate.name}", f"-L{scratch}"]
        command += [f'--cfg=feature="{feature}"' for feature in crate.features]
        command += [f"--extern={name}={scratch}/lib{library}.rlib" for name, library in crate.uses.items()]
        output = executable if is_program else scratch / f"lib{crate.name}.rlib"
        kind = "bin" if is_program else "rlib"
        commands.append([*command, f"--crate-type={kind}", "-o", str(output), f"./{crate.root}"])
    advice = " Its Cargo.toml asks for a third-party crate, and bots have only the standard library, std."
    yield Recipe(commands, found[-1].environment, advice=advice * any(c.needs_registry for c in found))


def java_recipes(tree: Tree, entry: str, compiler: list[str]) -> Iterator[Recipe]:
    sources = [path for path in tree.ending(".java") if posixpath.basename(path) != "module-info.java"]
    if "main/java/" in entry:
        sources = [path for path in sources if "main/java/" in path]
    sources = [path for path in sources if path == entry or not is_aside(path)]
    outside = re.compile(
        r"^import (static )?(com\.google|com\.fasterxml|org\.(json|apache|slf4j)|lombok)", re.M
    )
    advice = " It imports a third-party package, and bots have only the standard library."
    command = [*compiler, *(f"./{path}" for path in sorted(sources))]
    yield Recipe([command], advice=advice * any(outside.search(tree.text(path)) for path in sources))
