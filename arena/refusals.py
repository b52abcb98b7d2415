"""How the domain turns a request down. Pages, the API and commands each show the message in their own way."""


class Refused(ValueError):
    """The request changed nothing. `field` is the input at fault, and the message says what to do."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class OverQuota(Refused):
    """`seconds` is the wait after which the same request would be taken, or None if waiting will not help."""

    def __init__(self, field: str, message: str, seconds: int | None = None) -> None:
        super().__init__(field, message)
        self.seconds = seconds


class Forbidden(Refused):
    """The request is sound, but whoever made it has no right to."""


class Gone(Refused):
    """What was asked for has been deleted."""


class Stale(Refused):
    """The request was meant for a state of things that has passed, such as an earlier turn."""
