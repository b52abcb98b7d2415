"""Replaces Django's `{% csrf_token %}` in every template, so that no form can be left without its key."""

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from arena.web.middleware.once import KEY_FIELD, new_key

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    if not (token := CsrfTokenNode().render(context)):
        return ""
    key = new_key(getattr(context.get("user"), "pk", None))
    return format_html('{}<input type="hidden" name="{}" value="{}">', token, KEY_FIELD, key)
