"""Marks voided matches in any list of matches."""

from django import template
from django.utils.html import format_html

from arena.matches.models import Match
from arena.voiding import voided_among

register = template.Library()
register.simple_tag(voided_among)


@register.simple_tag
def voided_badge(voided: dict[int, str], match: Match) -> str:
    """`voided` comes from `voided_among`, which asks once for the whole list."""
    if match.pk not in voided:
        return ""
    return format_html('<span class="status-badge warning" title="{}">Voided</span> ', voided[match.pk])
