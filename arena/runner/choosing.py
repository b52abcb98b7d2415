"""Chooses between a bot's plain build and its project's, when both compile but give different programs.

The plain one is kept if it plays, since an earlier release may have rated it. If it cannot make a first move
and the project's build can, the project's definitions and features take nothing away.
"""

import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import orjson

from arena.intake import Bundle
from arena.intake.manifest import asks_for_project_build
from arena.runner.builds import DID_NOT_COMPILE, build
from arena.runner.clock import Clock
from arena.runner.conversation import Allowance, Conversation
from arena.runner.failures import Fault
from arena.runner.log import Log
from arena.runner.reader import is_move_for, is_ready
from arena.runner.record import start_message
from arena.runner.toolchains import TOOLCHAINS, Installed
from arena.runner.workspace import private_copy
from arena.sandbox import Confinement, Sandbox
from engines import GAMES, Game
from engines.referee import Referee
from engines.sources import shipped_sources


def build_what_plays(sandbox: Sandbox, bot: Installed, bundle: Bundle, built: Path) -> None:
    """Makes `built` appear whole or not at all. Raises a `start` Fault, or a HostFailure."""
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=built.parent) as drafts:
        chosen, other = Path(drafts, "first"), Path(drafts, "second")
        Path(drafts).chmod(0o755)
        recipe = build(sandbox, bundle, bot.folder, chosen, skip_plain=asks_for_project_build(bundle.files))
        if recipe.unset and not _plays(sandbox, bot, chosen):
            try:
                build(sandbox, bundle, bot.folder, other, skip_plain=True)
                chosen = other if _plays(sandbox, bot, other) else chosen
            except Fault as fault:
                # Another worker may build it within the limits, so this one must not settle for the other.
                if fault.message != DID_NOT_COMPILE:
                    raise
        chosen.rename(built)


def _plays(sandbox: Sandbox, bot: Installed, built: Path) -> bool:
    """A build serves every game, and must be the same on every worker, so it is tried in the shipped ones."""
    return any(_makes_a_move(GAMES[slug], sandbox, bot, built) for slug in shipped_sources())


def _makes_a_move(game: Game[Any], sandbox: Sandbox, bot: Installed, built: Path) -> bool:
    clock, toolchain, state = Clock(), TOOLCHAINS[bot.language], game.new(game.usual_players, 0)
    seats = [{"params": bot.params}] * game.usual_players
    record = {"game": game.slug, "rules": game.rules, "clock": clock.as_json(), "seed": "0", "seats": seats}
    start = start_message(record, game.components, state.seat or 0)
    turn = Referee(state, game.usual_players).ask() | {"time_ms": clock.bank_ms}
    to_start = Allowance(clock.start_ms * 1000, clock.start_ms * 1000)
    # The move gets more time than it is told, so that a slower worker makes the same choice.
    to_move = Allowance(3 * clock.bank_ms * 1000, clock.bank_ms * 1000)
    confined = sandbox.confinement is not Confinement.NONE
    with suppress(Fault), ExitStack() as cleanup:
        if not confined:
            bot, built = cleanup.enter_context(private_copy(bot, built))
        spec = toolchain.spec(bot, built, game.slug, clock.memory_mib)
        process = cleanup.enter_context(sandbox.start(spec))
        conversation = Conversation(process, Log(), toolchain.memory_signs, confined)
        conversation.ask(orjson.dumps(start) + b"\n", is_ready, to_start)
        reply = conversation.ask(orjson.dumps(turn) + b"\n", is_move_for(turn["turn"]), to_move)
        return reply["move"] in state.legal()
    return False
