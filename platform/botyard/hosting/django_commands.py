"""Runs Django's own commands, with the site's database started."""

import difflib

from django.core import management

from botyard.errors import UsageError
from botyard.hosting.database import database, set_up_django

# These commands inspect or change the schema, so the database is not migrated before they run.
LEAVE_UNMIGRATED = {
    "check",
    "dbshell",
    "makemigrations",
    "migrate",
    "optimizemigration",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}


def run(name: str, arguments: list[str], *, program: str, ours: list[str]) -> int:
    set_up_django()
    if name not in management.get_commands():
        close = difflib.get_close_matches(name, [*ours, *management.get_commands()], n=1)
        guess = f" Did you mean {close[0]}?" if close else ""
        raise UsageError(f"There is no command {name!r}.{guess} `{program} help` lists them.")

    argv = [program, name, *arguments]
    if "--help" in arguments:
        management.execute_from_command_line(argv)
    else:
        with database(migrate=name not in LEAVE_UNMIGRATED):
            management.execute_from_command_line(argv)
    return 0
