#!/usr/bin/env python3
"""Botyard's command in a checkout. Run `python manage.py help`.

It makes `.venv`, and installs there the pinned packages that a command needs. So this file uses only the
standard library.
"""

import fcntl
import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
INSTALLED = VENV / "installed-pins.txt"
OLDEST_PYTHON = (3, 11)

# The author's commands install only these, so they start sooner, and work where the site's packages do not.
TO_READ = ("charset-normalizer", "orjson", "psutil")
TO_PLAY = (*TO_READ, "numpy", "pyseccomp", "tqdm")
TO_CALL_A_SITE = (*TO_PLAY, "httpx")
PACKAGES_FOR: "dict[str, tuple[str, ...]]" = {
    **dict.fromkeys(["--help", "--version", "-h", "help"], ()),
    **dict.fromkeys(["new", "new-game", "rules"], TO_READ),
    **dict.fromkeys(["check-game", "compare", "doctor", "play"], TO_PLAY),
    "league": (*TO_PLAY, "six", "trueskill"),
    **dict.fromkeys(["export", "replay", "reproduce", "submit"], TO_CALL_A_SITE),
}


def pins_for(arguments: "list[str]") -> "list[str]":
    """The lines of the pinned requirements that this command line needs."""
    if arguments[1:] and arguments[0] in ("help", "--help", "-h"):
        return pins_for([*arguments[1:], "--help"])
    command, *rest = arguments or ["help"]
    files = ["requirements.txt", *(["tests/requirements.txt"] if command == "test" else [])]
    pins = [line for file in files for line in (ROOT / file).read_text().splitlines()]
    # `export` reads this machine's site, unless it is given files or another site.
    reads_this_site = command == "export" and not any(map(names_a_source, rest))
    if command not in PACKAGES_FOR or reads_this_site:
        return pins
    plays_on_from_a_site = command == "play" and any("://" in word for word in rest)
    packages = TO_CALL_A_SITE if plays_on_from_a_site else PACKAGES_FOR[command]
    return [pin for pin in pins if pin.partition("==")[0] in packages]


def names_a_source(word: str) -> bool:
    return word == "-" or word.startswith("--site") or os.path.isfile(word)  # noqa: PTH113 (it never raises)


def already_has(pins: "list[str]") -> bool:
    """Whether this Python has the pinned versions. A pin that is only for some platforms may be absent."""
    import importlib.metadata  # Slow to import, and not needed inside `.venv`.

    found = re.findall(r"^([\w.-]+)==(\S+)( ;)?", "\n".join(pins), re.M)
    # A package can have one pin for older Pythons and another for newer ones.
    versions = {(name, version) for name, version, _ in found}
    for name, _, marker in found:
        try:
            if (name, importlib.metadata.version(name)) not in versions:
                return False
        except importlib.metadata.PackageNotFoundError:
            if not marker or sum(name == other for other, _ in versions) > 1:
                return False
    return True


def find_pip(for_the_site: bool) -> "list[str]":
    """The command that installs into `.venv`, which is made first if need be."""
    if not PYTHON.exists():
        import venv  # Slow to import, and needed only once.

        venv.create(VENV, symlinks=True, clear=True)
    own = [str(PYTHON), "-m", "pip"]
    if subprocess.run([str(PYTHON), "-c", "import pip"], capture_output=True).returncode == 0:
        return own
    # Giving `.venv` a pip of its own takes longer than installing all that the author's commands need.
    # A site gets one, since its operator may install games there. Debian ships pip and ensurepip apart.
    has_pip = importlib.util.find_spec("pip")
    if for_the_site or not has_pip:
        if subprocess.run([str(PYTHON), "-m", "ensurepip"], capture_output=True).returncode == 0:
            return own
        if not has_pip:
            sys.exit(
                "This Python has no pip. On Debian or Ubuntu, run `apt install python3-venv` and try again."
            )
    return [sys.executable, "-m", "pip", "--python", str(PYTHON)]


def install(pins: "list[str]") -> None:
    """Installs into `.venv` the pins that have not been installed there before."""
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two first runs take turns.
        before = INSTALLED.read_text().splitlines() if PYTHON.exists() and INSTALLED.exists() else []
        if not (missing := [pin for pin in pins if pin not in before]):
            return
        print(f"Installing what this command needs into {VENV}. This happens once.", file=sys.stderr)
        command = find_pip(for_the_site=any(pin.startswith("django==") for pin in pins))
        command += ["install", "--quiet", "--disable-pip-version-check", "--use-pep517", "--no-compile"]
        command += ["--constraint", str(ROOT / "requirements.txt"), *missing]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            sys.exit(
                "pip could not install the requirements. Put right what it reports above, and try again."
            )
        # Confined bots cannot save bytecode, so compile it now. pip would use one core, and not skip tests.
        compile_all = [str(PYTHON), "-m", "compileall", "-j0", "-x", "/numpy/(.*/)?(tests|f2py|distutils)/"]
        subprocess.run([*compile_all, str(VENV / "lib")], capture_output=True)
        replaced = {pin.partition("==")[0] for pin in missing}
        kept = [pin for pin in before if pin.partition("==")[0] not in replaced]
        INSTALLED.write_text("\n".join(sorted({*kept, *pins})))


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Botyard needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    pins = pins_for(sys.argv[1:])
    in_venv = Path(sys.prefix).resolve() == VENV.resolve()
    if in_venv or not already_has(pins):
        try:
            install(pins)
        except OSError as error:
            sys.exit(f"Cannot set up {VENV}: {error}. Use a checkout that you may write to.")
        if not in_venv:
            os.execv(PYTHON, [str(PYTHON), str(ROOT / "manage.py"), *sys.argv[1:]])

    sys.path[:0] = [str(ROOT), str(ROOT / "platform")]
    from botyard import cli

    return cli.main()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:  # It came before the command began, as while its packages were installed.
        sys.exit(130)
