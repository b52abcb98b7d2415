"""The ways to build a bot, in the order to try them.

Each language has a plain build, which reads no manifest. Other recipes follow the project's layout. Where
the two could both succeed and give different bots, the plain one comes first: a bot written for 0.1.0
behaves as it did, and a switch such as -DLOCAL does not stop it from playing. The project's
own build takes its place if only it can play the game (see `choosing`), or if bot.toml asks for it.
"""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from arena.intake import Bundle
from arena.intake.errors import listed
from arena.intake.languages import LANGUAGES
from arena.intake.manifest import PROJECT_BUILD
from arena.intake.projects import cargo, cpp, java
from arena.intake.projects.targets import GENERATED, Target
from arena.intake.projects.tree import Tree, unique

GENERATED_FOLDER = "generated"
"""It lies beside the output folder."""

# Any other flag in a manifest is dropped, since some would make the compiler run or load a program.
_CPP_FLAG = re.compile(
    r"-D\w+(=[ -~]{0,200})?|-std=(c|gnu)\+\+(11|14|17|20|2a|2b)|-fopenmp|-fpermissive"
    r"|-include[\w.][\w./+-]{0,200}|-march=native|-m(avx2?|bmi2?|popcnt|lzcnt|fma|sse4\.[12])"
)
_MOST_FLAGS = 100
# These come after the system's folders, or a data file called "random" would hide <random>.
_USUAL_INCLUDES = ("-idirafter", ".", "-idirafter", "include")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_MAIN = re.compile(rb"^(?:int|auto|signed)\s+main\s*\(", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    command: list[str]
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    """Its steps run in the bot's folder, and leave in the output folder all that the bot needs to start."""

    steps: list[Step]
    is_plain: bool = False
    files: Mapping[str, str] = field(default_factory=dict)
    """These are written first, in GENERATED_FOLDER."""
    unset: Set[str] = frozenset()
    """The manifest's definitions or features that the source tests, and that this recipe leaves out."""

    @property
    def warning(self) -> str:
        if not self.unset:
            return ""
        return (
            f"warning: the bot builds without its manifest, so these are not set: {listed(self.unset)}. "
            f"To set them, put this line at the top of a file called bot.toml: {PROJECT_BUILD}\n"
        )


def cpp_recipes(bundle: Bundle, compiler: list[str], executable: Path) -> Iterator[Recipe]:
    tree = Tree(bundle.files)
    declared = cpp.declared_program(tree, bundle.entry)
    settings = declared or Target()
    flags = [flag.replace("++23", "++2b") for flag in settings.flags]
    flags = [flag for flag in flags if _CPP_FLAG.fullmatch(flag)][-_MOST_FLAGS:]
    macros = {flag[2:].partition("=")[0] for flag in flags if flag.startswith("-D")}
    read = macros and macros & tree.words(*LANGUAGES["cpp"].suffixes, *LANGUAGES["cpp"].headers)
    yield Recipe(
        [Step(_cpp_command([*compiler, *_USUAL_INCLUDES], _plain_cpp_sources(bundle), executable))],
        is_plain=True,
        unset=read,
    )

    scratch = executable.parent.parent
    # A project that never says extern "C" has its .c files compiled as C++.
    links_c = any('extern "C"' in tree.text(path) for path in tree.ending(".h", ".hpp", ".cpp", ".cc"))
    for target in filter(None, (declared, cpp.inferred_program(tree, bundle.entry))):
        includes = [*_include_options([*settings.includes, *target.includes], scratch), *_USUAL_INCLUDES]
        c_files = {path for path in target.sources if path.endswith(".c") and links_c}
        steps = [Step(_cpp_command([*compiler, *flags, *includes], {*target.sources} - c_files, executable))]
        if c_files:
            c_flags = ["-O2", *(flag for flag in flags if flag.startswith(("-D", "-m"))), *includes]
            c_object = str(scratch / "c.o")
            as_one_object = ["-r", "-nostdlib", "-x", "c", *map(_argument, sorted(c_files)), "-o", c_object]
            steps = [
                Step([compiler[0], *c_flags, *as_one_object]),
                Step([*steps[0].command, "-x", "none", c_object]),
            ]
        yield Recipe(steps, files=settings.generated)


def _cpp_command(compiler: list[str], sources: set[str], executable: Path) -> list[str]:
    return [*compiler, "-x", "c++", *map(_argument, sorted(sources)), "-o", str(executable)]


def _include_options(folders: list[str], scratch: Path) -> list[str]:
    """Folders outside the bot are left out."""
    options = []
    for folder in unique(folders):
        if folder.startswith(GENERATED):
            options.append(f"-I{scratch / GENERATED_FOLDER}{folder.removeprefix(GENERATED)}")
        elif not folder.startswith(("/", "..")):
            options.append(f"-I./{folder}")
    return options[:_MOST_FLAGS]


def _plain_cpp_sources(bundle: Bundle) -> set[str]:
    """Every source file, except those that another includes and those that are programs of their own."""
    sources = {path: bundle.files[path] for path in Tree(bundle.files).ending(*LANGUAGES["cpp"].suffixes)}
    included = {
        PurePosixPath(name.decode()).name for source in sources.values() for name in _INCLUDE.findall(source)
    }
    return {
        path
        for path, source in sources.items()
        if path == bundle.entry
        or not (PurePosixPath(path).name in included or (_MAIN.search(source) and b"#if" not in source))
    }


def rust_recipes(bundle: Bundle, compiler: list[str], executable: Path) -> list[Recipe]:
    tree = Tree(bundle.files)
    crates = cargo.crates(tree, bundle.entry)
    features = {name for crate in crates for name in crate.features}
    read = {name for name in features if any(f'"{name}"' in tree.text(path) for path in tree.ending(".rs"))}
    target = ["--crate-type=bin", f"--crate-name={executable.name}", "--out-dir", str(executable.parent)]
    plain = Recipe(
        [Step([*compiler, *target, _argument(bundle.entry)])],
        is_plain=True,
        unset=read,
    )
    if not crates:
        return [plain]

    scratch, steps = executable.parent.parent, []
    for crate in crates:
        command = [flag for flag in compiler if not flag.startswith("--edition")]
        command += [f"--edition={crate.edition}", f"--crate-name={crate.name}", f"-L{scratch}"]
        command += [f'--cfg=feature="{feature}"' for feature in crate.features]
        command += [f"--extern={name}={scratch}/lib{library}.rlib" for name, library in crate.uses.items()]
        kind, output = (
            ("bin", executable) if crate is crates[-1] else ("rlib", scratch / f"lib{crate.name}.rlib")
        )
        command += [f"--crate-type={kind}", "-o", str(output), _argument(crate.root)]
        steps.append(Step(command, crate.environment))
    # Some code builds in any edition, but runs rightly only in its own.
    return [plain, Recipe(steps)] if read else [Recipe(steps), plain]


def java_recipes(bundle: Bundle, compiler: list[str]) -> list[Recipe]:
    every = [path for path in bundle.files if path.endswith(".java")]
    needed = java.sources(Tree(bundle.files), bundle.entry)
    plain = Recipe([Step([*compiler, *(f"./{path}" for path in every)])], is_plain=True)
    project = Recipe([Step([*compiler, *(f"./{path}" for path in needed)])])
    # In Maven's layout the tests would nearly always fail the plain build, for lack of their library.
    return [project, plain] if java.MAVEN_SOURCES in bundle.entry else [plain, project]


def _argument(path: str) -> str:
    """A compiler would take these for an option, or for a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path
