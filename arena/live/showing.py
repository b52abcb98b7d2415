"""A live match as one person may know it. The engine decides what a seat may see."""

import math
from collections.abc import Sequence

from django.utils import timezone

from arena.live.limits import SLEEP_AFTER
from arena.live.models import LiveMatch, LiveSeat
from arena.live.opponents import has_adviser
from arena.live.players import Player, seat_of
from arena.live.playing import replaceable_in, turn_to_take_back
from arena.live.positions import from_position
from arena.live.queries import no_worker_notice
from arena.replay.viewpoints import frames_so_far
from arena.runner.record import new_record
from engines import Event, Json, State
from engines.questions import Question


def _record_so_far(live: LiveMatch) -> Json:
    """It holds the seed and every move, so never serve it. Scores and ranks are null until the end."""
    record = new_record(live.engine, live.rules, live.component_set, int(live.seed, 16), live.clock)
    seats = [_named(live, seat) | {"score": None, "rank": None} for seat in live.seats.all()]
    for number, score, rank in live.match.seats.values_list("number", "score", "rank") if live.match else ():
        seats[number].update(score=score, rank=rank)
    return record | {"seats": seats, "moves": live.moves}


def _named(live: LiveMatch, seat: LiveSeat) -> Json:
    owner = seat.submission.owner if seat.submission else seat.user
    return {
        "bot": seat.name,
        "owner": owner.username if owner else "",
        "submission": seat.submission_id,
        "fault": live.faults_by_seat.get(seat.number),
    }


def standing(live: LiveMatch, player: Player) -> Json:
    """All that this player may know, but for the position. It runs none of the game's code."""
    you, is_playing = seat_of(live, player), live.status == LiveMatch.Status.PLAYING
    acting = you if is_playing else None
    deciding = acting is not None and acting == live.waiting_for
    return {
        "id": live.pk,
        "game": live.game,
        "status": live.status,
        "version": live.version,
        "epoch": live.epoch,
        "turn": live.turn,
        "you": you,
        "waiting_for": live.waiting_for,
        "match": live.match_id,
        "from_match": live.from_match_id,
        "first_turn": live.first_turn,
        "asleep": is_playing and live.moved_at < timezone.now() - SLEEP_AFTER,
        "notice": _notice(live),
        "seats": [_seat(live, seat, acting) for seat in live.seats.all()],
        "can_take_back": acting is not None and turn_to_take_back(live, acting) is not None,
        "can_hint": deciding and has_adviser(live.game),
        "hint": (live.hint or None) if deciding else None,
        "hint_pending": deciding and live.hint_wanted,
    }


def _seat(live: LiveMatch, seat: LiveSeat, acting: int | None) -> Json:
    wait = None if acting in (None, seat.number) else replaceable_in(live, seat)
    return _named(live, seat) | {
        "name": seat.name,
        "kind": "bot" if seat.submission else "open" if seat.is_open else "person",
        "bot": seat.submission.bot_id if seat.submission else None,
        "invitation": seat.invitation if seat.is_open and acting is not None else None,
        "replaceable_in": wait and math.ceil(wait),
    }


def _notice(live: LiveMatch) -> str:
    if live.status != LiveMatch.Status.PLAYING:
        return live.ending
    if live.failures > 1:
        return (
            "The site could not run this match, and will try again. No move is lost. Its staff can see why."
        )
    return no_worker_notice(live) if live.waiting_for is None or live.hint_wanted else ""


def state_for(
    live: LiveMatch, player: Player, *, frames: bool = False, since: int = 0, epoch: int | None = None
) -> Json:
    """Adds the `view`, the `legal` moves, and the `events` that led to turn `since` and to later ones.

    With `frames` it adds the viewer's document and the `question`. That starts from turn 0 again if `epoch`
    is not the match's, since the frames that the caller has may have been taken back.
    """
    known = standing(live, player)
    you, game, components = known["you"], live.engine, live.component_set
    record = _record_so_far(live) if frames else None
    first = min(max(since, 0), live.turn + 1) if epoch == live.epoch or not frames else 0

    def seen(state: State, events: list[Sequence[Event]]) -> Json:
        view, legal = (
            state.view(you),
            list(state.legal()) if you is not None and you == live.waiting_for else [],
        )
        told = [told for step in events[first:] for event in step if (told := event.view(you))]
        shown: Json = {"view": view, "events": told, "legal": legal}
        if record:
            question = _as_json(game.ask(view, legal, components)) if legal else None
            shown |= {"replay": frames_so_far(record, you, first), "question": question}
        return shown

    return known | from_position(live, len(known["seats"]), seen)


def _as_json(question: Question) -> Json:
    return question._asdict() | {"choices": [choice._asdict() for choice in question.choices]}
