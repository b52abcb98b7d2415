"""Checks what a game gives to bots and replays: views, events and sentences."""

import re

import orjson

from engines.conformance.playout import Playout, Snapshot, call_code
from engines.conformance.trial import Trial
from engines.conformance.values import not_json
from engines.events import Event

SHARED = (
    "{call} shares a list or dict with the state, so a bot or a replay that keeps it sees it change. "
    "Return a copy, as with list(...) or copy.deepcopy(...). "
    "Before and after the kit emptied what it returned, {{}}."
)
EMPTYING = "from engines.conformance.output import empty\nempty({call})\n"


def gives_json(trial: Trial) -> None:
    for playout in trial.playouts(8):
        told: list[bytes] = []
        for turn in playout.positions():
            told += [_checked_event(playout, index) for index in range(len(told), len(playout.events))]
            before = playout.snapshot()
            _check_view(playout, before, None, "reveal")
            # The seat to move is asked every time, and the other viewpoints in turn.
            for seat in {playout.seat, playout.viewpoints[turn % len(playout.viewpoints)]}:
                _check_view(playout, before, seat, "view", seat)

        for index, then in enumerate(told):
            code = f"events[{index}].reveal()"
            playout.expect(
                {code: then},
                {code: playout.json(playout.events[index].reveal(), code)},
                "An event holds a list or dict that the state went on changing. Give it a copy. "
                "When it happened and at the end, {}.",
            )


def _checked_event(playout: Playout, index: int) -> bytes:
    event: Event = playout.events[index]
    code = f"events[{index}].reveal()"
    whole = playout.call(code, event.reveal)
    if problem := not_json(whole):
        playout.fail(code + problem)
    if not isinstance(whole["type"], str) or whole["type"] != event.type:
        playout.fail(f"An event's type is a string, and none of its fields may be called type: {event}.")
    if event.owner is not None and event.owner not in range(playout.players):
        playout.fail(f"The owner of {event} is {event.owner!r:.60}, which is not a seat.")
    return playout.json(whole, code)


def _check_view(
    playout: Playout, before: Snapshot, seat: int | None, method: str, *arguments: object
) -> None:
    view = playout.ask(method, *arguments)
    code = call_code(method, arguments)
    text = playout.json(view, code)
    if not isinstance(view, dict):
        playout.fail(f"{code} must return a dict, not {view!r:.60}.")
    if orjson.loads(text) != view and (problem := not_json(view)):
        playout.fail(code + problem)
    for name, right, meaning in (
        ("you", seat, "the seat asked for"),
        ("to_move", playout.seat, "state.seat"),
    ):
        if name not in view or view[name] != right:
            playout.fail(f"Every view has {name!r}, which is {meaning}. In {code} it must be {right}.")

    before = {code: text} | before
    empty(view)
    try:
        after = playout.snapshot() | playout.shown(method, *arguments)
    except Exception:  # The state has lost something that it needs.
        after = dict.fromkeys(before, b'"an error"')
    if after != before:
        playout.expect(before, after, SHARED.format(call=code), after=EMPTYING.format(call=code))


def empty(value: object) -> None:
    """Clears every list and dict in the value."""
    if isinstance(value, dict | list | tuple):
        for item in list(value.values() if isinstance(value, dict) else value):
            empty(item)
        if not isinstance(value, tuple):
            value.clear()


def narrates(trial: Trial) -> None:
    for playout in trial.playouts(9):
        for _ in playout.positions():
            if not isinstance(stage := playout.ask("stage"), str):
                playout.fail(f'stage() must return a heading, such as "Round 2", not {stage!r:.60}.')
        for event in playout.events:
            views = [event.reveal(), *filter(None, map(event.view, playout.viewpoints))]
            for code, view in {f"game.narrate({view!r})": view for view in views}.items():
                sentence = playout.call(code, trial.game.narrate, view)
                if not isinstance(sentence, str) or not sentence.strip():
                    playout.fail(f"narrate() must return a sentence for {view}, not {sentence!r:.60}.")
                if any(int(seat) >= playout.players for seat in re.findall(r"\{(\d+)\}", sentence)):
                    playout.fail(f"{sentence!r} names a seat that is not at the table. The first is {{0}}.")
