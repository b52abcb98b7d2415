"""Match records made in process, with no sandbox."""

from functools import cache
from random import Random
from runpy import run_path
from string import ascii_lowercase

from arena.runner import Clock
from arena.runner.record import new_record, ranks_after_faults
from bots.house import house_bots
from bots.kit import Player
from engines import GAMES
from engines.referee import Referee


@cache
def played(slug, players, seed=1, bot="random"):
    """A shared record of one house bot, or "passive", in every seat. Copy it before changing it."""
    return play(slug, players, seed, bot)


def play(slug, players, seed=1, bot="random", components=None, fault=None):
    """`fault` is (seat, turn): that seat runs out of time at its first decision from that turn on."""
    game = GAMES[slug]
    chosen = game.component_set(components)
    referee = Referee(game.new(players, seed, components=chosen), players)
    state, rng = referee.state, Random(seed)
    passive = bot == "passive"
    choose = (lambda _: state.passive()) if passive else run_path(str(house_bots(slug)[bot]))["choose"]
    start = {"game": slug, "rules": game.rules, "components": chosen, "players": players}
    bots = [Player(choose, {**start, "seat": seat, "seed": seed + seat}) for seat in range(players)]
    seats = [{"bot": f"{bot}-{ascii_lowercase[seat]}", "fault": None, "log": ""} for seat in range(players)]
    moves = []
    while (seat := state.seat) is not None:
        entry = seats[seat]
        if entry["fault"]:
            move, by, used = state.passive(), "passive", 0
        elif len(state.legal()) == 1:
            move, by, used = state.legal()[0], "forced", 0
        elif fault and seat == fault[0] and referee.turn >= fault[1]:
            entry["fault"] = {"kind": "timeout", "turn": referee.turn, "message": "Its clock reached zero."}
            entry["log"] += f"[turn {referee.turn}] still thinking\n"
            move, by, used = state.passive(), "passive", 0
        else:
            move, by, used = bots[seat].move({**referee.ask(), "time_ms": 2000}), "bot", rng.randrange(40_000)
            entry["log"] += f"[turn {referee.turn}] seat {seat} likes {move}\n"
        moves.append({"seat": seat, "move": move, "by": by, "cpu_us": used})
        referee.play(move)

    scores, ranks = state.result()
    ranks = ranks_after_faults(ranks, [entry["fault"] is not None for entry in seats])
    for entry, score, rank in zip(seats, scores, ranks, strict=True):
        entry |= {"score": score, "rank": rank}
    return {**new_record(game, game.rules, chosen, seed, Clock()), "seats": seats, "moves": moves}


def views(record, viewpoint="all"):
    """The engine's view after set-up and after each move, made without arena.replay."""
    game = GAMES[record["game"]]
    state = game.new(len(record["seats"]), int(record["seed"], 16), components=record.get("component_set"))
    for move in [None, *record["moves"]]:
        if move:
            state.apply(move["move"])
        yield (
            state.reveal()
            if viewpoint == "all"
            else state.view(None if viewpoint == "public" else int(viewpoint))
        )
