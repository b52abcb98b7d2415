from typing import Any, Literal

import orjson
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from ninja import Query, Router, Schema
from ninja.decorators import decorate_view
from pydantic import Field

from arena.api.auth import TOKEN, TOKEN_IS_OPTIONAL, TOKEN_OR_NONE, caller_if_any
from arena.api.matches import FaultOut
from arena.api.schemas import Id, Name, Slug, answers, list_of, one
from arena.live import playing, starting
from arena.live.models import LiveMatch
from arena.live.models import playing as playing_matches
from arena.live.players import Player
from arena.live.queries import open_matches_of, with_seats
from arena.live.showing import state_for
from arena.long_polls import hold
from arena.refusals import Refused
from engines import Json

router = Router(tags=["live"])


class LiveIn(Schema):
    game: Slug | None = Field(None, description="Needed unless `from_match` is given.")
    opponents: list[Id | None] | None = Field(
        None,
        max_length=20,
        description="A submission for each other seat, in order, or null for an open seat. "
        "By default the house's `greedy`, or the bots of `from_match`.",
    )
    seat: int | None = Field(None, description="Yours. By default at random, or the seat to move at `turn`.")
    from_match: Id | None = Field(None, description="A finished match to play on from, on the same deal.")
    turn: int | None = Field(None, description="How many of its moves are kept. By default none.")


class LiveSeatOut(Schema):
    name: str
    kind: Literal["bot", "person", "open"]
    owner: str = Field(description="The bot's owner, or the person. It is empty for a guest or an open seat.")
    submission: int | None
    bot: int | None = Field(description="The id of the submission's bot.")
    fault: FaultOut | None
    invitation: str | None = Field(description="An open seat's code. Only those who are playing get it.")
    replaceable_in: int | None = Field(description="The seconds until you may give the seat to a bot.")


class LiveSummary(Schema):
    id: int
    game: str
    status: Literal["playing", "finished", "abandoned"]
    turn: int = Field(description="How many moves have been made.")
    waiting_for: int | None = Field(description="The seat of the person who must decide, if any.")


class LiveOut(LiveSummary):
    version: int = Field(description="It rises at every change. Give it as `after` to wait for the next.")
    epoch: int = Field(description="It rises when moves are taken back, or a bot takes a seat.")
    you: int | None
    view: dict[str, Any] = Field(description="Your seat's, or the public view if you have no seat.")
    events: list[dict[str, Any]] = Field(description="All that you have seen happen.")
    legal: list[str] = Field(description="Empty unless it is your move.")
    match: int | None = Field(description="The stored match, once this is finished.")
    from_match: int | None
    first_turn: int = Field(description="How many moves were kept from `from_match`.")
    seats: list[LiveSeatOut]
    asleep: bool
    notice: str = Field(description="Why the bots cannot move, or why it was abandoned. Usually empty.")
    can_take_back: bool
    can_hint: bool
    hint: str | None
    hint_pending: bool


class Wanted(Schema):
    after: int | None = Field(None, description="While `version` is this, wait up to 25 s, then answer 204.")
    since: int = Field(0, ge=0, description="Leave out the events that led to turns before this one.")


class TurnIn(Schema):
    turn: int = Field(description="The match's `turn`, as you last saw it.")


class MoveIn(TurnIn):
    move: str = Field(max_length=10_000)


class InvitationIn(Schema):
    invitation: Name


class SeatIn(Schema):
    seat: int


def _player(request: HttpRequest) -> Player:
    return Player(caller_if_any(request))


def _state(request: HttpRequest, id: int, since: int = 0, status: int = 200) -> HttpResponse:
    """A `LiveOut`. It is encoded directly, since checking every event against a schema is slow."""
    state = state_for(one(with_seats(LiveMatch.objects.all()), pk=id), _player(request), since=since)
    return HttpResponse(orjson.dumps(state), content_type="application/json", status=status)


def _existing(id: int) -> int:
    return one(LiveMatch.objects.only("pk"), pk=id).pk


@router.post("live", auth=TOKEN, response=answers(LiveOut, 201))
def start_live_match(request: HttpRequest, wanted: LiveIn) -> HttpResponse:
    """An unrated match in which you hold a seat yourself."""
    player = _player(request)
    if wanted.from_match:
        live = starting.start_from(
            player, wanted.from_match, wanted.turn or 0, wanted.opponents, wanted.seat, wanted.game
        )
    elif wanted.turn is not None:
        raise Refused("from_match", "Give the match that `turn` belongs to, as `from_match`.")
    elif wanted.game is None:
        raise Refused("game", "Give a `game`, or a `from_match` to play on from.")
    else:
        live = starting.start(player, wanted.game, wanted.opponents, wanted.seat)
    return _state(request, live.pk, status=201)


@router.get("live", auth=TOKEN, response=list_of(LiveSummary, paged=False))
def list_live_matches(request: HttpRequest) -> Json:
    """Your open ones, newest first."""
    return {"items": list(open_matches_of(_player(request)))}


@router.get(
    "live/{id}", auth=TOKEN_OR_NONE, response=answers(LiveOut) | {204: None}, openapi_extra=TOKEN_IS_OPTIONAL
)
@decorate_view(never_cache)
def get_live_match(request: HttpRequest, id: Id, wanted: Query[Wanted]) -> HttpResponse:
    """The match as you may know it. Someone with no seat gets the public view."""
    if unchanged := playing_matches().filter(pk=id, version=wanted.after or 0).only("pk").first():
        return hold(HttpResponse(status=204), unchanged.topic)
    return _state(request, id, wanted.since)


@router.post("live/{id}/moves", auth=TOKEN, response=answers(LiveOut))
def make_move(request: HttpRequest, id: Id, wanted: MoveIn) -> HttpResponse:
    """Answers 409 for a turn that has passed, so a move that is sent twice is made once."""
    playing.move(_player(request), _existing(id), wanted.turn, wanted.move)
    return _state(request, id)


@router.post("live/{id}/hint", auth=TOKEN, response=answers(LiveOut))
def ask_hint(request: HttpRequest, id: Id, wanted: TurnIn) -> HttpResponse:
    """Asks what the house's `expert` would play, knowing only what you do. It comes as a later `hint`."""
    playing.ask_hint(_player(request), _existing(id), wanted.turn)
    return _state(request, id)


@router.post("live/{id}/take-back", auth=TOKEN, response=answers(LiveOut))
def take_back(request: HttpRequest, id: Id, wanted: TurnIn) -> HttpResponse:
    """Undoes your last decision and all that followed it, if you are playing alone against bots."""
    playing.take_back(_player(request), _existing(id), wanted.turn)
    return _state(request, id)


@router.post("live/{id}/join", auth=TOKEN, response=answers(LiveOut))
def join_live_match(request: HttpRequest, id: Id, wanted: InvitationIn) -> HttpResponse:
    """Takes an open seat."""
    playing.join(_player(request), _existing(id), wanted.invitation)
    return _state(request, id)


@router.post("live/{id}/replace", auth=TOKEN, response=answers(LiveOut))
def replace_player(request: HttpRequest, id: Id, wanted: SeatIn) -> HttpResponse:
    """Gives an open seat, or an absent player's, to a house bot."""
    playing.replace(_player(request), _existing(id), wanted.seat)
    return _state(request, id)


@router.post("live/{id}/leave", auth=TOKEN, response=answers(LiveOut))
def leave_live_match(request: HttpRequest, id: Id) -> HttpResponse:
    """A house bot takes your seat if anyone else is playing. Otherwise the match is abandoned."""
    playing.leave(_player(request), _existing(id))
    return _state(request, id)
