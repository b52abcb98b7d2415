"""`{% notices %}` tells the reader about their own bots. It must stay outside any `{% shared %}` block."""

from django import template
from django.template.loader import render_to_string

from arena.accounts.models import User
from arena.notices import notices_for

register = template.Library()

SHOWN_AT_FIRST = 3


@register.simple_tag(takes_context=True)
def notices(context: template.RequestContext) -> str:
    request = context.get("request")
    if not (request and isinstance(person := getattr(request, "user", None), User)):
        return ""
    # The page that a notice leads to says the same, except that of a deadline.
    found = [each for each in notices_for(person) if each.address != request.path or each.kind == "deadline"]
    if not found:
        return ""
    back = request.get_full_path() if request.method == "GET" else "/"
    shown = {"notices": found, "first": found[:SHOWN_AT_FIRST], "more": found[SHOWN_AT_FIRST:], "back": back}
    return render_to_string("notices/notices.html", shown, request)
