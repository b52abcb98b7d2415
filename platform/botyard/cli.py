"""The command line: `botyard X` when installed, `python manage.py X` in a checkout."""

import argparse
import ast
import errno
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from botyard.errors import CommandError, UsageError

COMMANDS = Path(__file__).parent / "commands"


def program() -> str:
    """What the user typed to get here, for messages that tell them what to type next."""
    return "python manage.py" if Path(sys.argv[0]).name == "manage.py" else "botyard"


def version() -> str:
    """A checkout's version is in its pyproject.toml, and an installed Botyard's in its metadata."""
    import importlib.metadata
    import tomllib

    from botyard.processes import CHECKOUT

    if CHECKOUT is None:
        return importlib.metadata.version("botyard")
    return str(tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"])


def command_files() -> dict[str, Path]:
    return {path.stem.replace("_", "-"): path for path in sorted(COMMANDS.glob("[!_]*.py"))}


def overview() -> str:
    """The list of commands. It reads their docstrings without importing them."""
    lines = [f"usage: {program()} COMMAND [ARGUMENT ...] | --version", ""]
    for name, path in command_files().items():
        docstring = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        summary = docstring.partition("\n")[0]
        lines.append(f"  {name:<12}{summary}")
    lines += [
        "",
        f"`{program()} help COMMAND` says more. Django's commands, such as createsuperuser, work too.",
    ]
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> int:
    name, *arguments = (sys.argv[1:] if argv is None else argv) or ["help"]
    try:
        status = _dispatch(name, arguments)
        sys.stdout.flush()
    except CommandError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _drop_output()  # The reader closed the pipe, as in `play --json | head`.
        return 141
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        where = f" that holds {error.filename}" if error.filename else ""
        print(f"The disk{where} is full. Make room, then try again.", file=sys.stderr)
        _drop_output()
        return 1
    return status


def _drop_output() -> None:
    """Discards further output, since Python flushes it again at exit and would report the same error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(name: str, arguments: list[str]) -> int:
    if name in ("help", "--help", "-h"):
        if arguments:
            return _dispatch(arguments[0], [] if arguments[0] in ("help", "--help", "-h") else ["--help"])
        print(overview())
        return 0
    if name == "--version":
        print(f"Botyard {version()}")
        return 0
    if name in command_files():
        return _run(name, arguments)

    from botyard.hosting import django_commands

    return django_commands.run(name, arguments, program=program(), ours=list(command_files()))


def _run(name: str, arguments: list[str]) -> int:
    module = importlib.import_module(f"botyard.commands.{name.replace('-', '_')}")
    passes_on = getattr(module, "PASSES_ARGUMENTS_ON", False)
    parser = argparse.ArgumentParser(
        prog=f"{program()} {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    if passes_on:
        args, rest = parser.parse_known_args(arguments)
        args.rest = rest
    else:
        args = parser.parse_args(arguments)
    try:
        return int(module.run(args))
    except UsageError as error:
        parser.error(str(error))
