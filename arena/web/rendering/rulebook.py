"""A game's rules.md as HTML, and real messages to go with it."""

import json
from functools import cache
from random import Random
from typing import Any, NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt

from arena.runner import Clock
from engines import GAMES, Json
from engines.referee import Referee

EXAMPLE_TURN = 24
"""Far enough into a match for the view to have something in it."""
WIDTH = 84


class Heading(NamedTuple):
    anchor: str
    title: str
    minor: bool


class Rulebook(NamedTuple):
    html: SafeString
    contents: list[Heading]


@cache
def rulebook(game: str) -> Rulebook:
    return render_rules((GAMES[game].folder / "rules.md").read_text(encoding="utf-8"))


def render_rules(markdown: str) -> Rulebook:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(markdown)
    contents: list[Heading] = []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[at + 1].children or ())
            anchor = slugify(title)
            if any(heading.anchor == anchor for heading in contents):
                anchor = f"{anchor}-{len(contents)}"
            token.attrSet("id", anchor)
            contents.append(Heading(anchor, title, token.tag != "h2"))
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # A wide one scrolls, and the keyboard must be able to.
        elif style := token.attrs.pop("style", None):  # A column's alignment. The policy forbids it inline.
            token.attrSet("class", str(style).replace("text-align:", "align-"))
    return Rulebook(mark_safe(parser.renderer.render(tokens, parser.options, {})), contents)


@cache
def example_exchange(game: str) -> tuple[str, str]:
    """A `turn` message from a match of random moves, and a reply to it."""
    seats, rng = GAMES[game].usual_players, Random(1)
    referee = Referee(GAMES[game].new(seats, seed=1), seats)
    message: Json = {}
    while referee.state.seat is not None and message.get("turn", 0) < EXAMPLE_TURN:
        legal = referee.state.legal()
        move = rng.choice(legal)
        if len(legal) > 1:
            message = {**referee.ask(), "time_ms": Clock.bank_ms + Clock.increment_ms}
            reply = {"turn": message["turn"], "move": move}
        referee.play(move)
    return _laid_out(message), json.dumps(reply)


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
