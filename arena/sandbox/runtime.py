"""The part of the host that every confined process may read: libraries, Python, and a few packages."""

import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena.sandbox import added_packages

PYTHON_PACKAGES = ("bots", "charset_normalizer", "engines", "numpy", "orjson")
"""All that confined Python can import beside the standard library, its own folder and added packages."""

ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "USER": "bot",  # The list of accounts is hidden, so a library can find a name only here.
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",  # Sets iterate alike at home and on the site.
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # Each further arena would reserve 64 MiB of the address space.
    "OPENSSL_CONF": "/dev/null",
}

# The rest of /usr is hidden, since people keep applications and their secrets in /usr/src and /usr/local.
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
# Public tables that standard libraries read. A Python from outside the system may have its own time zones.
_TABLES = ("/usr/share/zoneinfo", f"{sys.base_prefix}/share/zoneinfo", "/etc/mime.types")


def interpreter() -> Path:
    """The real Python, not a virtual environment's link to it."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


@cache
def python_packages() -> dict[str, Path]:
    specs = {name: find_spec(name) for name in PYTHON_PACKAGES}
    return {name: Path(spec.origin).resolve().parent for name, spec in specs.items() if spec and spec.origin}


@cache
def readable_paths() -> tuple[Path, ...]:
    packages = list(python_packages().values())
    bundled_libraries = [package.with_name(f"{package.name}.libs") for package in packages]
    standard_library = Path(sysconfig.get_path("stdlib")).resolve()
    # The standard library's parent also holds libpython and conda's libraries.
    python = [interpreter(), standard_library.parent]
    paths = [*map(Path, _LIBRARIES + _TABLES), *python, *packages, *bundled_libraries]
    paths += filter(None, [added_packages.folder()])
    return tuple(path for path in dict.fromkeys(paths) if path.exists())
