"""Recognises litter: the files that systems, editors and tools leave in a folder. Intake drops them."""

import fnmatch
import re
from collections.abc import Iterable
from functools import lru_cache

from arena.intake.limits import MAX_DEPTH

_NAMES = {
    "macOS": "__MACOSX .DS_Store ._* .AppleDouble .Spotlight-V100 .Trashes .fseventsd .localized Icon\r",
    "Windows": "Thumbs.db ehthumbs.db desktop.ini $RECYCLE.BIN *Zone.Identifier ~$*",
    "Linux": ".directory .Trash-* .nfs0* .fuse_hidden*",
    "version control": ".git .gitignore .gitattributes .gitmodules .gitkeep .github .hg .hgignore .svn .jj",
    "editors": ".idea .vscode .vs .settings .classpath .project .editorconfig *.iml *.code-workspace",
    "backups": "*~ .*.sw? *.swp #*# .#* .~lock.* *.bak *.orig",
    "Python": "__pycache__ *.pyc .*_cache .ipynb_checkpoints .python-version .venv venv .tox *.egg-info",
    "builds": "*.class *.o *.dSYM .gradle .cache CMakeFiles cmake-build-* .bin",
    "secrets": ".env .envrc",
}
_LITTER = re.compile(
    "|".join(fnmatch.translate(name) for names in _NAMES.values() for name in names.split(" ")), re.IGNORECASE
)

_ENVIRONMENT = ("bin", "scripts", "lib", "lib64", "include", "share", "etc", "man", "cachedir.tag")
# Each key is a marker file that shows a tool has written to a folder, and its value lists what the tool made
# there. Only that is dropped, since people run `cmake .` among their own files. "" means the whole folder.
_MADE_BESIDE = {
    "pyvenv.cfg": _ENVIRONMENT,
    "conda-meta": ("",),
    ".rustc_info.json": ("",),
    "cmakecache.txt": ("cmake_install.cmake", "makefile"),
}


def tool_output(paths: Iterable[str]) -> set[str]:
    """The lower-case paths that belong to a virtual environment or a build, going by their markers."""
    generated: set[str] = set()
    for path in paths:
        parts = path.lower().split("/")[: MAX_DEPTH + 1]
        for depth, part in enumerate(parts):
            if part in _MADE_BESIDE:
                names = (part, *_MADE_BESIDE[part])
                generated.update("/".join([*parts[:depth], name]).rstrip("/") for name in names)
                break
    return generated


def is_litter(path: str, generated: set[str]) -> bool:
    prefix = ""
    for part in path.lower().split("/")[: MAX_DEPTH + 1]:
        prefix += part
        if prefix in generated or _is_litter_name(part):
            return True
        prefix += "/"
    return False


@lru_cache(maxsize=1024)
def _is_litter_name(name: str) -> bool:
    return _LITTER.match(name) is not None


def is_node_module(path: str) -> bool:
    """Such a file is kept in a JavaScript bot, which may need the package, and dropped from any other."""
    return "node_modules" in path.split("/")
