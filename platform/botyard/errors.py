"""How a command fails without a traceback."""


class CommandError(Exception):
    """Prints its message, one line that says what happened and what to do, and exits with status 1."""


class UsageError(CommandError):
    """Prints the command's usage and the message, and exits with status 2."""
