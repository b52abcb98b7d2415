from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema
from ninja.errors import HttpError
from pydantic import Field

from arena.api.schemas import Slug, answers, list_of
from arena.matches.game_code import reading_files
from arena.matches.workers import site_languages
from arena.submissions.games import GameUnavailable, require_game
from engines import GAMES, Game, Json
from engines.rulebook import rules_markdown

router = Router(tags=["games"])


class GameOut(Schema):
    slug: str = Field(description="Also the slug of its default ladder, unless an older ladder had it.")
    title: str
    credit: str
    aim: str
    players: list[int] = Field(description="Every number of players that it allows.")
    usual_players: int
    rules: int = Field(description="The newest rules version.")
    components: str = Field(description="The hash of the shipped component set.")


class GameInFull(GameOut):
    component_set: dict[str, Any]
    rulebook: str = Field(description="Markdown: the rules, and every field of the view, events and moves.")


class LanguageOut(Schema):
    name: str
    title: str
    entry: str = Field(description="The entry file's usual name.")
    available: bool = Field(description="Whether a worker can play it.")
    version: str = Field(description="On the web server's host. Empty if it has no such toolchain.")
    build_flags: list[str]
    build_limits: dict[str, int] | None
    run_flags: list[str]
    memory_mib: int = Field(description="What a bot can count on, under the default clock.")
    ceiling_mib: int = Field(description="The hard limit on its address space.")
    packages: list[str]


def describe(game: Game[Any]) -> Json:
    plain = {
        name: getattr(game, name) for name in ("slug", "title", "credit", "aim", "usual_players", "rules")
    }
    return plain | {"players": list(game.players), "components": game.components.hash}


@router.get("games", response=list_of(GameOut, paged=False))
def list_games(request: HttpRequest) -> Json:
    return {"items": [describe(game) for game in GAMES.values()]}


@router.get("games/{slug}", response=answers(GameInFull))
def get_game(request: HttpRequest, slug: Slug) -> Json:
    """With its rulebook and its shipped components."""
    try:
        game = require_game(slug)
    except GameUnavailable as refusal:
        raise HttpError(404, str(refusal)) from None
    with reading_files(slug, "its rulebook"):
        return describe(game) | {"component_set": game.components.data, "rulebook": rules_markdown(game)}


@router.get("languages", response=list_of(LanguageOut, paged=False))
def list_languages(request: HttpRequest) -> Json:
    """Versions, flags and limits."""
    return {"items": [asdict(language) for language in site_languages()]}
