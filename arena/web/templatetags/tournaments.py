"""Filters for a tournament's pages: `{% load tournaments %}`."""

from fractions import Fraction

from django import template

from arena.stats.points import POINT
from arena.tournaments.models import Place
from arena.web.rendering.bracket import round_title
from engines.english import counted

register = template.Library()


@register.filter
def points(parts: int | Fraction) -> str:
    """
    >>> points(POINT * 7 // 3), points(0)
    ('2.33', '0.00')
    """
    return f"{float(parts / POINT):,.2f}"


@register.filter
def wins(parts: int) -> str:
    """
    >>> wins(3 * POINT), wins(POINT // 2)
    ('3', '0.5')
    """
    return f"{round(parts / POINT, 2):g}"


@register.filter
def roughly(seconds: float) -> str:
    """
    >>> [roughly(seconds) for seconds in (20, 70, 4000, 9000, 300_000)]
    ['under a minute', 'about 1 minute', 'about 67 minutes', 'about 2 hours', 'about 3 days']
    """
    if seconds < 60:
        return "under a minute"
    unit, size = (
        ("minute", 60) if seconds < 7200 else ("hour", 3600) if seconds < 172_800 else ("day", 86_400)
    )
    return f"about {counted(round(seconds / size), unit)}"


register.filter("round_of", round_title)


@register.filter
def went_through(place: Place, reached: dict[int, int] | None) -> bool:
    """`reached` has each entrant's last round, and only a knockout has one."""
    return bool(reached and reached[place.entrant_id] > place.table.round)
