"""Checks that a game can be played: its moves, its end, its result and its invariants."""

import time
from collections.abc import Iterator
from random import Random

from engines.conformance import trial as limits
from engines.conformance.faults import NotChecked
from engines.conformance.playout import Playout
from engines.conformance.trial import Trial
from engines.game import IllegalMove

MOST_MOVES_TRIED = 64
"""At a decision with more legal moves than this, only so many are made."""


def _under_every_policy(trial: Trial) -> Iterator[tuple[Playout, str]]:
    for policy in trial.probes.policies:
        for playout in trial.playouts(0, least=4 if policy == "random" else 1):
            yield playout, policy


def ends(trial: Trial) -> None:
    for playout, policy in _under_every_policy(trial):
        trial.deadline = time.process_time() + limits.GAME_SECONDS
        if playout.seat is None:
            playout.fail(
                "The game is over before anyone has moved. Set seat to the first to move.", "state.seat"
            )
        playout.finish(policy)
        if legal := playout.legal():
            playout.fail(f"The game is over, so legal() must be empty, but it is {legal!r:.200}.")


def keeps_invariants(trial: Trial) -> None:
    if not (check := trial.probes.check):
        raise NotChecked("Write check(state, before) in probes.py to have them checked at every move.")
    for playout, policy in _under_every_policy(trial):
        before = playout.ask("clone")
        for _ in playout.positions(policy):
            playout.call("probes.check(state, before)", check, playout.state, before)
            before = playout.ask("clone")


def offers_moves(trial: Trial) -> None:
    rng = Random(11)
    for playout in trial.playouts(11):
        for _ in playout.decisions():
            legal = playout.legal()
            for move in legal:
                if not (isinstance(move, str) and move.strip() and move.isprintable()):
                    playout.fail(
                        f'A move must be one line of text, such as "3" or "take a1", not {move!r:.60}.'
                    )
            if len(set(legal)) < len(legal):
                playout.fail(f"legal() lists {max(legal, key=legal.count)!r} more than once.")
            if (passive := playout.ask("passive")) not in legal:
                playout.fail(f"passive() gives {passive!r:.60}, but the legal moves are {legal!r:.200}.")
            for move in rng.sample(legal, min(len(legal), MOST_MOVES_TRIED)):
                playout.clone().apply(move)


def refuses_illegal_moves(trial: Trial) -> None:
    rng = Random(4)
    for playout in trial.playouts(4):
        known = sorted(set(trial.new(playout.players, playout.seed + 36).finish()))
        for _ in playout.positions():
            before, legal = playout.snapshot(), playout.legal()
            tried = ["", "resign now", *rng.sample(known, min(6, len(known))), *playout.moves[-1:]]
            for move in (move for move in tried if move not in legal):
                try:
                    playout.ask("apply", move)
                except IllegalMove:
                    continue
                playout.fail(f"{move!r} is not a legal move, so apply() must raise IllegalMove. It did not.")
            if (after := playout.snapshot()) != before:
                _fail_for_change(playout, before, after, [move for move in tried if move not in legal])

        # A refused move may have changed something that shows only later, such as the order of a deck.
        undisturbed = trial.new(playout.players, playout.seed)
        undisturbed.finish()
        playout.expect(
            undisturbed.snapshot(),
            playout.snapshot(),
            "Of two games, one was offered illegal moves at every turn, and they ended differently: {}.",
        )


def _fail_for_change(
    playout: Playout, before: dict[str, bytes], after: dict[str, bytes], refused: list[str]
) -> None:
    attempts = (
        f"from engines import IllegalMove\nfor move in {refused!r}:\n"
        "    try: state.apply(move)\n    except IllegalMove: pass\n"
    )
    problem = "apply() must test a move before it changes anything. Before and after it refused one, {}."
    playout.expect(before, after, problem, after=attempts)


def has_a_result(trial: Trial) -> None:
    for playout in trial.playouts(10):
        try:
            playout.ask("result")
        except ValueError:
            pass
        else:
            playout.fail("result() must raise ValueError until the game is over.")
        for _ in playout.positions():
            _check_tally(playout)

        scores, ranks = playout.ask("result")
        if len(scores) != playout.players or any(type(it) is not int or abs(it) >= 2**31 for it in scores):
            playout.fail(f"Each seat needs a whole score that fits in 32 bits, but the scores are {scores}.")
        whole = isinstance(ranks, list) and len(ranks) == playout.players and {*map(type, ranks)} == {int}
        if not whole or ranks != [1 + sum(other < rank for other in ranks) for rank in ranks]:
            playout.fail(
                f"The ranks are {ranks!r:.60}. Each must be 1 plus the number of seats ahead, so that a tie "
                "reads [1, 1, 3]. engines.game.ranks_by makes such a list."
            )


def _check_tally(playout: Playout) -> None:
    tally = playout.ask("tally")
    if not (
        isinstance(tally, list | tuple)
        and len(tally) == playout.players
        and all(isinstance(points, dict) for points in tally)
        and all(type(name) is str and isinstance(it, int) for points in tally for name, it in points.items())
    ):
        playout.fail(
            f"tally() gives {tally!r:.200}. It must give a dict of whole numbers for each of the "
            f"{playout.players} seats, such as {[{'Points': 0}] * playout.players}."
        )
