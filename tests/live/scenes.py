"""Quick ways to bring a live match to some point."""

from random import Random

from arena.live import playing
from arena.live.queries import find
from arena.live.showing import state_for
from arena.live.storing import store


def true_state(live):
    state = live.engine.new(len(live.seats.all()), int(live.seed, 16), live.rules, live.component_set)
    for move in live.moves:
        state.apply(move["move"])
    return state


def play_randomly(live, until=lambda live: False):
    """Makes random moves for every seat, with no bot running. If the game ends first, the match is stored."""
    state, rng, before = true_state(live), Random(live.pk), len(live.moves)
    people = {seat.number for seat in live.seats.all() if not seat.submission_id}
    while (seat := state.seat) is not None:
        by = "forced" if len(state.legal()) == 1 else "person" if seat in people else "bot"
        live.turn, live.waiting_for = len(live.moves), seat if by == "person" else None
        if until(live):
            break
        live.moves.append({"seat": seat, "move": rng.choice(state.legal()), "by": by, "cpu_us": 0})
        state.apply(live.moves[-1]["move"])
    live.turn = before
    live.change(waiting_for=None if seat is None else live.waiting_for, **live.adding(live.moves[before:]))
    if seat is None:
        seats = [
            {"score": score, "rank": rank, "fault": None} for score, rank in zip(*state.result(), strict=True)
        ]
        store(find(live.pk), {"seats": seats, "moves": live.moves})
    return find(live.pk)


def take_turns(worker, live, *players, moves=10**6, after_each=lambda: None):
    """Each player makes seeded random moves against the real bots, until there have been that many."""
    for _ in range(moves):
        worker.catch_up()
        live = find(live.pk)
        if live.status != "playing":
            return live
        [(player, state)] = [(each, state) for each in players if (state := state_for(live, each))["legal"]]
        playing.move(player, live.pk, live.turn, Random(live.turn).choice(state["legal"]))
        after_each()
    worker.catch_up()
    return find(live.pk)
