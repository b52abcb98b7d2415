"""What this host offers in each language, for the site and for `doctor`."""

from dataclasses import dataclass
from importlib.metadata import version

from arena.intake import LANGUAGES
from arena.runner.builds import BUILD_LIMITS, BuildLimits
from arena.runner.clock import Clock
from arena.runner.toolchains import TOOLCHAINS, Unavailable
from arena.sandbox import SandboxError, added_packages


@dataclass(frozen=True)
class LanguageReport:
    name: str
    title: str
    entry: str
    available: bool
    version: str
    """Empty if it is unavailable."""
    problem: str
    """Why it is unavailable, as a clause; or empty."""
    install: str
    build_flags: tuple[str, ...]
    build_limits: BuildLimits | None
    """None if the language needs no build."""
    run_flags: tuple[str, ...]
    memory_mib: int
    """What a bot can count on."""
    ceiling_mib: int
    """The hard limit on its address space."""
    packages: tuple[str, ...]
    """What a bot can import beside the standard library."""


def describe_languages(memory_mib: int = Clock.memory_mib) -> list[LanguageReport]:
    """The first call in a process asks each tool for its version. Later ones are quick."""
    return [describe_language(name, memory_mib) for name in LANGUAGES]


def describe_language(name: str, memory_mib: int = Clock.memory_mib) -> LanguageReport:
    toolchain = TOOLCHAINS[name]
    packages: tuple[str, ...] = ()
    try:
        found, problem = toolchain.tools.version, ""
        packages = _python_packages() if name == "python" else ()
    except SandboxError:
        found, problem = "", f"{added_packages.SETTING} does not name a folder of packages"
    except Unavailable as error:
        found, problem = "", str(error)
    return LanguageReport(
        name=name,
        title=LANGUAGES[name].title,
        entry=LANGUAGES[name].entry,
        available=not problem,
        version=found,
        problem=problem,
        install=toolchain.install,
        build_flags=toolchain.build_flags,
        build_limits=BUILD_LIMITS if toolchain.build_flags else None,
        run_flags=toolchain.run_flags(memory_mib),
        memory_mib=memory_mib,
        ceiling_mib=toolchain.ceiling_mib(memory_mib),
        packages=packages,
    )


def _python_packages() -> tuple[str, ...]:
    ours = {name: version(name) for name in ("numpy", "orjson")}
    added = {name: found for name, found in added_packages.versions().items() if name not in ours}
    return ("bots.kit", "bots.features", "engines", *map(" ".join, (ours | added).items()))
