"""Tags for the template of a `shared_page`: `{% load caching %}`. On other pages they render in place."""

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils.html import format_html

from arena.caching.copies import OWN, SHARED
from arena.caching.responses import FIRST_POLL_SECONDS

register = template.Library()


@register.tag
def shared(parser: Parser, token: Token) -> template.Node:
    """`{% shared %}...{% endshared %}` is rendered once, for a visitor, and shown to everyone.

    So `user` is anonymous inside it, and it cannot hold a form that posts. In `{% shared figures %}`, the
    view's `figures` is a function that gives more context, and is called only when the block is rendered.
    """
    more_context = [parser.compile_filter(name) for name in token.split_contents()[1:]]
    return _Shared(_contents(parser, "endshared"), more_context)


@register.tag
def own(parser: Parser, token: Token) -> template.Node:
    """`{% own bot.owner_id %}yours{% endown %}` is for that person or team only, even in a shared block."""
    _, owner_id = token.split_contents()
    return _Own(_contents(parser, "endown"), parser.compile_filter(owner_id))


@register.simple_tag
def paced() -> str:
    """The attributes of an element that refreshes itself when the server says, together with its crowd."""
    return format_html('data-refresh="{}" data-paced', FIRST_POLL_SECONDS)


def _contents(parser: Parser, end: str) -> NodeList:
    nodelist = parser.parse([end])
    parser.delete_first_token()
    return nodelist


class _Shared(template.Node):
    def __init__(self, nodelist: NodeList, more_context: list[FilterExpression]) -> None:
        self.nodelist, self.more_context = nodelist, more_context

    def render(self, context: template.Context) -> str:
        wanted = getattr(context["request"], "shared_block", "in place")
        if wanted == "left out":
            return SHARED * 2
        more = [each.resolve(context) for each in self.more_context]
        with context.push(*more, _marking=wanted == "marked"):
            text = self.nodelist.render(context)
        return f"{SHARED}{text}{SHARED}" if wanted == "marked" else text


class _Own(template.Node):
    def __init__(self, nodelist: NodeList, owner_id: FilterExpression) -> None:
        self.nodelist, self.owner_id = nodelist, owner_id

    def render(self, context: template.Context) -> str:
        owner_id = int(self.owner_id.resolve(context))
        if context.get("_marking"):
            return OWN.format(owner_id=owner_id, text=self.nodelist.render(context))
        return self.nodelist.render(context) if owner_id in getattr(context["user"], "owner_ids", ()) else ""
