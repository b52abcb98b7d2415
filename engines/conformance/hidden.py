"""Checks on hidden information: that none leaks, and that a state can be guessed from a seat's view."""

from collections.abc import Callable
from random import Random

import orjson

from engines.conformance.faults import NotChecked
from engines.conformance.playout import Playout, Snapshot
from engines.conformance.trial import Trial
from engines.events import Json
from engines.game import CannotSample, State

MOST_COUNTERPARTS = 64


def leaks_nothing(trial: Trial) -> None:
    """A twin differs in all that one seat cannot see. Both then move, and must look alike to that seat."""
    if not (scramble := trial.probes.scramble):
        raise NotChecked(
            "If the game has secrets, write scramble(state, observer, rng) in probes.py to check for leaks."
        )
    rng = Random(5)
    for playout in trial.playouts(5, least=2):
        for move in playout.decisions():
            whole = playout.shown("reveal")
            for observer in (None, rng.randrange(playout.players)):
                twin = _scrambled(playout, scramble, observer, rng.getrandbits(32))
                trial.counts["twins that differ"] += twin.shown("reveal") != whole
                if not trial.counts["twins that differ"] and len(playout.moves) < 10:
                    trial.counts["twins that go on differently"] += _future(twin) != _future(playout)
                twin.expect(
                    _sent_to(playout, observer),
                    _sent_to(twin, observer),
                    f"Two states differ only in what {_named(observer)} cannot see, but {{}}. "
                    "Either that gives a secret away, or scramble() changed something that is in sight.",
                )
                _compare_events(playout, twin, move, observer)
            _compare_announcements(playout, move, rng.choice(playout.legal()))

    if not trial.counts["twins that differ"] and not trial.counts["twins that go on differently"]:
        raise NotChecked("scramble() in probes.py never changed anything. It must change the state in place.")
    if trial.probes.has_secrets and not trial.counts["secret events that differ"]:
        playout.fail(
            "probes.py sets HAS_SECRETS, but scramble() never changed the secret part of an event.", "events"
        )


def _scrambled(
    playout: Playout, scramble: Callable[[State, int | None, Random], object], observer: int | None, seed: int
) -> Playout:
    def scrambled_clone() -> State:
        scramble(twin := playout.state.clone(), observer, Random(seed))
        return twin

    code = f"state = state.clone()\nprobes.scramble(state, {observer}, Random({seed}))"
    return playout.branch(code, scrambled_clone)


def _future(playout: Playout) -> object:
    """How the game goes on. It tells two states apart even if reveal() leaves out a deck."""
    ending = playout.clone()
    return ending.finish(), ending.snapshot(), [event.reveal() for event in ending.events]


def _named(observer: int | None) -> str:
    return "a spectator" if observer is None else f"seat {observer}"


def _sent_to(playout: Playout, seat: int | None) -> Snapshot:
    shown = {"state.seat": orjson.dumps(playout.seat)} | playout.shown("view", seat)
    if seat is not None and seat == playout.seat:
        shown |= playout.shown("legal") | playout.shown("passive")
    return shown


def _compare_events(playout: Playout, twin: Playout, move: str, observer: int | None) -> None:
    original = playout.clone()
    events, legal = original.apply(move), twin.legal()
    # A move may name a hidden card, so the twin may have to make its counterpart.
    for counterpart in [move] if move in legal else legal[:MOST_COUNTERPARTS]:
        moved = twin.clone()
        twin_events = moved.apply(counterpart)
        if any(event.type in playout.trial.probes.shown for event in (*events, *twin_events)):
            continue
        if moved.ask("view", observer) != original.ask("view", observer):
            continue  # The move has rightly turned up something that was hidden.
        seen, twin_seen = original.seen(observer), moved.seen(observer)
        if playout.json(seen, "events") != playout.json(twin_seen, "events"):
            twin.fail(
                f"Two states differ only in what {_named(observer)} cannot see, and after the move its view "
                f"is the same in both. But it is told\n  {seen}\nin one and\n  {twin_seen}\nin the other. "
                "Put what is hidden in the event's `secret`. If everyone is meant to see it, add the event's "
                "type to SHOWN in probes.py.",
                f"[event.view({observer}) for event in state.apply({counterpart!r})]",
            )
        differ = [event.reveal() for event in events] != [event.reveal() for event in twin_events]
        playout.trial.counts["secret events that differ"] += differ


def _compare_announcements(playout: Playout, move: str, other_move: str) -> None:
    """A `_play` that returns no events has its move announced, which is wrong for a sealed bid."""
    one, other = playout.clone(), playout.clone()
    announced = {"type": "move", "seat": playout.seat, "move": move}
    if [event.view(None) for event in one.apply(move)] != [announced] or "move" in playout.trial.probes.shown:
        return
    other.apply(other_move)
    if one.shown("view", None) == other.shown("view", None) and one.shown("reveal") != other.shown("reveal"):
        playout.fail(
            f"The public view does not show whether seat {playout.seat} chose {move!r} or {other_move!r}, "
            "but everyone is told the move. If it is a secret, make _play() return an event such as "
            'Event("choose", {"seat": seat}, owner=seat, secret={"move": move}). '
            'If it is not, add "move" to SHOWN in probes.py.',
            f"[event.view(None) for event in state.apply({move!r})]",
        )


def samples(trial: Trial) -> None:
    rng = Random(6)
    for playout in trial.playouts(6):
        stride = trial.stride(playout, 29)
        histories: dict[int | None, list[Json]] = {seat: [] for seat in playout.viewpoints}
        heard = 0
        for turn in playout.positions():
            for seat, history in histories.items():
                history += filter(None, (event.view(seat) for event in playout.events[heard:]))
            heard = len(playout.events)
            if not trial.game.has_sampler and turn % stride and turn > 40:
                continue  # Each such sample replays the game so far.
            for seat in dict.fromkeys([playout.seat, rng.choice(playout.viewpoints)]):
                # A sampler must manage without the events. Rebuilding a state needs them.
                for events in [histories[seat], None] if trial.game.has_sampler else [histories[seat]]:
                    _check_sample(playout, seat, events, rng.getrandbits(32), to_the_end=turn % stride == 0)


def _check_sample(
    playout: Playout, seat: int | None, events: list[Json] | None, seed: int, *, to_the_end: bool
) -> None:
    sent, guess = _sent_to(playout, seat), _sampled(playout, seat, events, seed)
    if (guessed := _sent_to(guess, seat)) != sent:
        advice = "" if playout.trial.game.has_sampler else " The game needs a _sample() of its own."
        problem = f"Of a state and one sampled from the view of {_named(seat)}, {{}}.{advice}"
        guess.expect(_sorted(sent), _sorted(guessed), problem)
    _check_invariants(guess)
    if to_the_end:
        again = _sampled(playout, seat, events, seed)
        problem = "Two samples with equal generators differ. _sample() must take all its chance from rng."
        if guess.finish() != again.finish():
            guess.fail(problem, "state.reveal()")
        guess.expect(guess.snapshot(), again.snapshot(), problem + " At the end, {}.")
        _check_invariants(guess)
    playout.expect(sent, _sent_to(playout, seat), "Sampling changed the real state. Before and after, {}.")


def _sampled(playout: Playout, seat: int | None, events: list[Json] | None, seed: int) -> Playout:
    game = playout.trial.game
    [view] = playout.shown("view", seat).values()
    size = {} if game.has_sampler else {"players": playout.players}
    code = f"state = game.sample(state.view({seat}), Random({seed})"
    code += "" if events is None else f", events=[it for event in events if (it := event.view({seat}))]"
    code += f", players={playout.players})" if size else ")"
    try:
        return playout.branch(
            code, game.sample, orjson.loads(view), Random(seed), events=events or (), **size
        )
    except CannotSample as error:
        raise NotChecked(f"Bots that search with turn.sample() will fail. {error}") from None


def _sorted(snapshot: Snapshot) -> Snapshot:
    """A sample's view may have its keys in another order."""
    return {
        code: orjson.dumps(orjson.loads(it), option=orjson.OPT_SORT_KEYS) for code, it in snapshot.items()
    }


def _check_invariants(guess: Playout) -> None:
    if check := guess.trial.probes.check:
        guess.call("probes.check(state, state)", check, guess.state, guess.state)
