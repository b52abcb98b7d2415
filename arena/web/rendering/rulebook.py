"""A game's rules as HTML, and real messages to go with them."""

import json
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token

from arena.matches.game_code import reading_files
from arena.runner import Clock
from engines import GAMES
from engines.referee import Referee
from engines.rulebook import rules_markdown

EXAMPLE_TURN = 24
"""The example comes from this turn or soon after, so that its view has something in it."""
LAST_TURN_TRIED = 1000
WIDTH = 84
PAGE_ANCHORS = ("content", "site-menu", "an-example-message", "example-message", "example-reply", "starters")
"""The ids that the page uses itself, which no heading of the rules may take."""


class Heading(NamedTuple):
    anchor: str
    title: str
    minor: bool


class Rulebook(NamedTuple):
    html: SafeString
    contents: list[Heading]


def rulebook(game: str) -> Rulebook:
    with reading_files(game, "its rules page"):
        return render_rules(rules_markdown(GAMES[game]))


def anchor_of(game: str, heading: str) -> str:
    """The id of that heading on the game's page, or "" if the page has none like it."""
    return next(
        (each.anchor for each in rulebook(game).contents if each.title == heading.replace("`", "")), ""
    )


@lru_cache
def render_rules(markdown: str) -> Rulebook:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(markdown)
    _fit_headings(tokens)
    contents: list[Heading] = []
    taken = set(PAGE_ANCHORS)
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[at + 1].children or ())
            anchor = slugify(title, allow_unicode=True) or "section"
            while anchor in taken:
                anchor = f"{anchor}-{len(contents)}"
            taken.add(anchor)
            token.attrSet("id", anchor)
            if title:
                contents.append(Heading(anchor, title, token.tag != "h2"))
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # This lets the keyboard scroll a wide table.
        elif style := token.attrs.pop("style", None):  # The policy forbids a column's inline alignment.
            token.attrSet("class", str(style).replace("text-align:", "align-"))
    return Rulebook(mark_safe(parser.renderer.render(tokens, parser.options, {})), contents)


def _fit_headings(tokens: list[Token]) -> None:
    """The page has its own title, so a title in the file is dropped and the highest headings become h2."""
    if tokens and tokens[0].tag == "h1" and not any(token.tag == "h1" for token in tokens[3:]):
        del tokens[:3]
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    highest = min((int(token.tag[1]) for token in headings), default=2)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) - highest + 2, 6)}"


def example_exchange(game: str) -> tuple[str, str]:
    """A `turn` message from a match of random moves, and a reply to it. Empty if no bot had a choice."""
    seats, rng = GAMES[game].usual_players, Random(1)
    referee = Referee(GAMES[game].new(seats, seed=1), seats)
    exchange = "", ""
    while referee.state.seat is not None and referee.turn < LAST_TURN_TRIED:
        legal = referee.state.legal()
        move = rng.choice(legal)
        if len(legal) > 1:
            message = {**referee.ask(), "time_ms": Clock.bank_ms + Clock.increment_ms}
            exchange = _laid_out(message), json.dumps({"turn": message["turn"], "move": move})
            if message["turn"] >= EXAMPLE_TURN:
                break
        referee.play(move)
    return exchange


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON that keeps on one line whatever fits there."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    if len(indent + flat) <= WIDTH:
        return flat
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(str(key))}: {_laid_out(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and any(isinstance(item, dict | list | tuple) for item in value):
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    return flat
