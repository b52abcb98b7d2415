"""A finished match as one viewpoint saw it: the frames that the viewer draws."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from arena.naming import told_apart
from arena.replay.deltas import encoded
from arena.replay.outcome import outcome, what_it_did
from arena.replay.playback import ReplayError, positions, replaying
from arena.runner.record import components_of, first_state
from engines import GAMES, Event, Game, Json, State

EVERYTHING = "all"
PUBLIC = "public"
PUBLIC_OF_A_SEAT = ("bot", "score", "rank", "fault")


def viewpoints(players: int) -> list[str]:
    """
    >>> viewpoints(2)
    ['all', 'public', '0', '1']
    """
    return [EVERYTHING, PUBLIC, *map(str, range(players))]


def frames(record: Json, viewpoint: str = EVERYTHING) -> Json:
    """The viewer's document for one of `viewpoints()`. It holds no log, and only what that viewpoint saw.

    Frame 0 is the position after set-up, and frame n + 1 the position after turn n.
    """
    if viewpoint not in (known := viewpoints(len(record["seats"]))):
        raise ReplayError(f"There is no viewpoint {viewpoint!r:.20}. This match has: {', '.join(known)}.")
    with replaying(record) as game:
        return _document(game, record, viewpoint, positions(record), 0)


def frames_so_far(record: Json, seat: int | None, first: int = 0) -> Json:
    """As `frames`, for a match that may not be over, as one seat or the public has seen it.

    Its frames start afresh with frame `first`. A later part than the first leaves out the components.
    """
    state = first_state(record)
    steps = chain(
        [(state, state.opening())], ((state, state.apply(move["move"])) for move in record["moves"])
    )
    viewpoint = PUBLIC if seat is None else str(seat)
    document = _document(GAMES.require(record["game"]), record, viewpoint, steps, first)
    if first:
        del document["components"]
    return document | {"first": first}


def _document(
    game: Game[Any], record: Json, viewpoint: str, steps: Iterator[tuple[State, Sequence[Event]]], first: int
) -> Json:
    faults = [seat["fault"] for seat in record["seats"]]
    state, opening = next(steps)  # Each step changes this one state, so it ends as the last position.
    turns = zip([None, *record["moves"]], chain([opening], (events for _, events in steps)), strict=True)
    deltas = encoded(
        _frame(game, viewpoint, state, move, events) for move, events in islice(turns, first, None)
    )
    return {
        "game": {"slug": game.slug, "title": game.title, "aim": game.aim},
        "components": components_of(record).data,
        "viewpoint": viewpoint,
        "seats": [{key: seat[key] for key in PUBLIC_OF_A_SEAT} for seat in record["seats"]],
        "names": _names(record["seats"]),
        "faults": [
            {**fault, "seat": seat, "did": what_it_did(fault)} for seat, fault in enumerate(faults) if fault
        ],
        "frames": deltas,
        "outcome": outcome(state, faults) if record["seats"][0]["rank"] else [],
    }


def _names(seats: Sequence[Json]) -> list[str]:
    """A version is a submission's id or, in a local record, the bot's place in the command."""
    return told_apart(
        (
            seat["bot"],
            seat.get("owner", ""),
            f"#{seat['submission']}" if "submission" in seat else f"({seat.get('entrant', 0) + 1})",
        )
        for seat in seats
    )


def _frame(game: Game[Any], viewpoint: str, state: State, move: Json | None, events: Sequence[Event]) -> Json:
    everything = viewpoint == EVERYTHING
    you = int(viewpoint) if viewpoint.isdigit() else None
    seen = [told for event in events if (told := event.reveal() if everything else event.view(you))]
    tally: list[dict[str, Any]] = state.tally()
    if not everything and state.seat is not None:
        tally = [
            points if seat == you else {**points, **dict.fromkeys(game.secret_points & points.keys())}
            for seat, points in enumerate(tally)
        ]
    return {
        "view": state.reveal() if everything else state.view(you),
        "stage": state.stage(),
        "tally": tally,
        "seat": move["seat"] if move else None,
        # Other seats must not learn that a move was forced, which would reveal a hidden hand.
        "by": move["by"] if move and (everything or move["seat"] == you) else None,
        "events": seen,
        "lines": [game.narrate(event) for event in seen],
        "key": next((at for at, event in enumerate(seen) if event["type"] in game.key_events), None),
    }
