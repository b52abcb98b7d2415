"""One line of the benchmark's table."""

from typing import NamedTuple


class Row(NamedTuple):
    what: str
    measured: str
    against: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self):
        return f"| {' | '.join([*self[:-1], {True: 'yes', False: 'NO', None: ''}[self.met]])} |"


def at_least(what, measured, ratio, least, of):
    return Row(what, measured, f"{ratio:.2f}x {of}", f"{least:g}x", bool(ratio >= least))


def at_most(what, measured, most, unit):
    return Row(what, f"{measured:.1f}{unit}", "", f"{most:g}{unit}", bool(measured <= most))
