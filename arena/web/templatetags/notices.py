"""`{% notices %}` tells the reader about their own bots. It must stay outside any `{% shared %}` block."""

from collections.abc import Iterable

from django import template
from django.template.loader import render_to_string

from arena.accounts.models import User
from arena.notices import Notice, notices_for
from arena.participation import Participation, State

register = template.Library()

SHOWN_AT_FIRST = 3

_KINDS = {State.BENCHED: "benched", State.DISQUALIFIED: "disqualify", State.LEFT_OUT: "left_out"}
"""The kind of notice that says the same as a page's warning about a bot in that state."""


@register.simple_tag(takes_context=True)
def notices(context: template.RequestContext, warned_of: Iterable[Participation] = ()) -> str:
    """`warned_of` is for a page that includes bots/sidelined.html. Its warnings are not repeated."""
    request = context.get("request")
    if not (request and isinstance(person := getattr(request, "user", None), User)):
        return ""
    warnings = [part for part in warned_of if part.needs_attention]
    found = [each for each in notices_for(person) if not _page_says(each, request.path, warnings)]
    if not found:
        return ""
    back = request.get_full_path() if request.method == "GET" else "/"
    shown = {"notices": found, "first": found[:SHOWN_AT_FIRST], "more": found[SHOWN_AT_FIRST:], "back": back}
    return render_to_string("notices/notices.html", shown, request)


def _page_says(notice: Notice, path: str, warnings: Iterable[Participation]) -> bool:
    """The page that a notice leads to says the same, except for a deadline or a withdrawal."""
    if notice.address == path and notice.kind not in ("deadline", "withdrawn"):
        return True
    warned = {(_KINDS.get(part.state), part.bot.name, str(part.competition)) for part in warnings}
    return (notice.kind, notice.bot, notice.competition) in warned
