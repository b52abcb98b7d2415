"""Small charts for the cells of an HTML table. Each shows a figure that is also written beside it."""

from collections.abc import Sequence
from functools import lru_cache

from django import template
from django.utils.html import format_html, format_html_join

from arena.stats.rater import Skill
from arena.web.rendering.charts import Scale, trend_line

register = template.Library()


@register.simple_tag
def skill_bar(skill: Skill, scale: Scale) -> str:
    low, middle, high = (scale.percent(value) for value in (skill.low, skill.mu, skill.high))
    return format_html(
        '<svg class="skill-bar" role="img" aria-label="{0}"><title>{0}</title>'
        '<line x2="100%" y1="50%" y2="50%"/>{1}'
        '<rect x="{2}%" y="1" width="{3}%" height="12" rx="3"/><circle cx="{4}%" cy="50%" r="2.5"/></svg>',
        f"Very likely between {skill.low:.1f} and {skill.high:.1f}",
        _tick_lines(scale),
        *(low, round(high - low, 2), middle),
    )


@register.simple_tag
def skill_axis(scale: Scale) -> str:
    labels = format_html_join("", '<text x="{1}%" y="11">{0}</text>', _ticks(scale))
    return format_html('<svg class="skill-axis wide-only" aria-hidden="true">{}</svg>', labels)


@lru_cache(maxsize=16)  # Every row of a leaderboard has the same ones.
def _tick_lines(scale: Scale) -> str:
    return format_html_join("", '<line x1="{1}%" x2="{1}%" y1="3" y2="11"/>', _ticks(scale))


def _ticks(scale: Scale) -> list[tuple[int, float]]:
    return [(tick, scale.percent(tick)) for tick in scale.ticks(7)]


@register.simple_tag
def trend(values: Sequence[float]) -> str:
    if not (points := trend_line(values)):
        return ""
    return format_html(
        '<svg class="trend-line" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="{}">'
        '<polyline points="{}"/></svg>',
        f"From {values[0]:.1f} to {values[-1]:.1f}",
        points,
    )


@register.simple_tag
def share_bar(share: float) -> str:
    return format_html(
        '<svg class="share-bar" aria-hidden="true"><rect class="track" width="100%" height="100%"/>'
        '<rect width="{}%" height="100%"/></svg>',
        round(100 * share, 1),
    )
