"""Filters and tags that every page may use: `{% load site %}`."""

from datetime import UTC, datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.intake import LANGUAGES
from engines import GAMES

register = template.Library()


@register.filter
def game_title(slug: str) -> str:
    return GAMES[slug].title if slug in GAMES else slug


@register.filter
def language_title(name: str) -> str:
    return LANGUAGES[name].title if name in LANGUAGES else name


@register.filter
def local_time(moment: datetime | None) -> str:
    """In UTC, which site.js rewrites in the reader's own time zone."""
    return _time(moment, "local") if moment else ""


@register.filter
def ago(moment: datetime | None) -> str:
    """In UTC, which site.js rewrites as "5 minutes ago"."""
    return _time(moment, "ago") if moment else ""


def _time(moment: datetime, style: str) -> SafeString:
    moment = moment.astimezone(UTC)
    words = f"{moment.day} {moment:%b %Y, %H:%M} UTC"
    stamp = moment.isoformat(timespec="seconds")
    return format_html('<time datetime="{}" data-style="{}">{}</time>', stamp, style, words)


@register.filter
def percent(share: float | None) -> str:
    """
    >>> percent(0.256), percent(0.001), percent(0), percent(None)
    ('26%', '<1%', '0%', '')
    """
    if share is None:
        return ""
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.filter
def place(rank: int) -> str:
    """
    >>> [place(rank) for rank in (1, 2, 3, 4, 11, 22)]
    ['1st', '2nd', '3rd', '4th', '11th', '22nd']
    """
    ending = "th" if 10 < rank % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"{rank}{ending}"
