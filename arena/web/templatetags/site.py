"""Filters and tags that every page may use: `{% load site %}`."""

from collections.abc import Iterable
from datetime import UTC, datetime

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.intake import LANGUAGES
from arena.ladders.queries import default_ladders
from arena.ladders.standings import Standing
from arena.matches import games, verdicts
from arena.matches.models import Match, Seat
from arena.matches.names import name_among, seat_names
from arena.submissions.quotas import in_units
from arena.web.views import ladders
from engines import GAMES, Json

MINUS = "\N{MINUS SIGN}"

register = template.Library()
register.filter(verdicts.cause_of)


@register.filter
def game_title(slug: str) -> str:
    return games.title_of(slug)


@register.filter
def is_installed(slug: str) -> bool:
    return slug in GAMES


@register.simple_tag
def absence_note(slug: str) -> str:
    """Says that the game is not installed, if so."""
    note = games.absence(slug)
    return note and format_html('<p class="site-message warning">{}</p>', note)


@register.filter
def game_aim(slug: str) -> str:
    return GAMES[slug].aim


@register.simple_tag(takes_context=True)
def default_ladder_url(context: template.Context, game: str) -> str:
    """It makes one query for a page, however many games the page lists."""
    if "default_ladders" not in context.render_context:
        context.render_context["default_ladders"] = {it.game: it.slug for it in default_ladders().values()}
    return reverse("ladder", args=[context.render_context["default_ladders"].get(game, game)])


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
def size(count: int) -> str:
    return in_units(count)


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


@register.filter
def tenths(number: float) -> str:
    """
    >>> tenths(24.96), tenths(-0.01), tenths(-3) == MINUS + "3.0"
    ('25.0', '0.0', True)
    """
    return f"{number:z.1f}".replace("-", MINUS)


@register.filter
def points(score: int | None) -> str:
    return str(score).replace("-", MINUS)


@register.filter
def gain(number: float) -> str:
    return f"{number:+z.2f}".replace("-", MINUS)


@register.filter
def duration(ms: int) -> str:
    """
    >>> duration(50), duration(2000), duration(2540)
    ('50 ms', '2 s', '2.54 s')
    """
    return f"{ms} ms" if ms < 1000 else f"{ms / 1000:g} s"


@register.filter
def fault_title(kind: str) -> str:
    return {"start": "failed to start", "memory": "out of memory", "output": "too much output"}.get(
        kind, kind.replace("_", " ")
    )


@register.simple_tag
def bot_names(matches: Iterable[Match]) -> dict[int, str]:
    """Names that tell these matches' bots apart. Read one with `seat|named_in:names`."""
    return seat_names(seat for match in matches for seat in match.seats.all())


@register.filter
def named_in(seat: Seat, names: dict[int, str]) -> str:
    return name_among(seat, names)


@register.filter
def by_rank(seats: Iterable[Seat]) -> list[Seat]:
    return sorted(seats, key=lambda seat: seat.rank or 0)


@register.simple_tag
def leaderboard_url(slug: str, standing: Standing | None) -> str:
    """The page that has this standing, at its row."""
    if not standing:
        return reverse("ladder", args=[slug])
    page = (standing.rank - 1) // ladders.ROWS_A_PAGE + 1
    row = f"bot-{standing.rating.submission.bot_id}"
    return reverse("ladder", args=[slug], query={"page": page} if page > 1 else None, fragment=row)


@register.inclusion_tag("parts/sortable.html", takes_context=True)
def sortable(
    context: template.Context,
    key: str,
    label: str,
    classes: str = "",
    first: str = "descending",
    below: str = "",
) -> Json:
    """A column's heading, for a page with `sort` in its context. `first` is how `sort=key` orders it."""
    second = "ascending" if first == "descending" else "descending"
    query = context["request"].GET.copy()
    query.pop("page", None)
    query["sort"] = f"-{key}" if context["sort"] == key else key
    order = {key: first, f"-{key}": second}.get(context["sort"])
    return {"label": label, "classes": classes, "order": order, "query": query.urlencode(), "below": below}
