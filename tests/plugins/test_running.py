"""An outside game in the sandbox, working and failing."""

import os
import signal

import pytest

from arena.intake import from_path
from arena.runner import Clock, Deal, Entrant, GameFailure, HostFailure, Runner, engine
from arena.sandbox import Sandbox, choose_confinement
from arena.sandbox.choice import BEST_FIRST, obstacle
from bots.house import house_bots
from engines import GAMES
from tests.plugins.conftest import OLD_RECIPE, tic_tac_toe, write

NOSY_BOT = """
from pathlib import Path
from bots.kit import run
from engines.tic_tac_toe.later import WORD

def choose(turn):
    try:
        print((turn.game.folder.parent / "high_card/game.py").read_text())
    except OSError:
        print(WORD, "but not its neighbour")
    return turn.sample().legal()[0]

run(choose)
"""


def play(tmp_path, game, *bots, confinement=None):
    house = house_bots(game.slug)
    entrants = [Entrant.of("bot", from_path(house.get(bot, bot))) for bot in bots]
    with Runner(tmp_path / "workspace", confinement or choose_confinement()) as runner:
        return runner.play(Deal(game, 1, game.components, Clock(), seed=255), entrants)


@pytest.mark.parametrize("confinement", BEST_FIRST)
def test_a_bot_reads_its_game_s_folder_and_no_other(use_games, examples, tmp_path, confinement):
    if reason := obstacle(confinement):
        pytest.skip(reason)
    write(examples, {"tic_tac_toe/later.py": "WORD = 'its game'"})
    examples.chmod(0o700)  # Under root, bots run as another user.
    use_games(examples)
    bot = write(tmp_path / "bot", {"main.py": NOSY_BOT})
    seats = play(tmp_path, GAMES["tic-tac-toe"], bot, "greedy", confinement=confinement)["seats"]
    assert [seat["fault"] for seat in seats] == [None, None]
    assert "its game but not its neighbour" in seats[0]["log"]


def test_a_folder_written_for_the_first_release_plays_with_its_house_bots(use_games, tmp_path):
    use_games(OLD_RECIPE / "engines")
    assert list(house_bots("sealed-bids")) == ["random", "greedy"]
    source = "from bots.house.sealed_bids.greedy import *\nimport engines.sealed_bids.game\nrun(choose)"
    record = play(tmp_path, GAMES["sealed-bids"], write(tmp_path / "bot", {"main.py": source}), "greedy")
    assert [(seat["score"], seat["fault"]) for seat in record["seats"]] == [(36, None), (36, None)]


def on_the_third_move(statement):
    return tic_tac_toe(f"""
        import os, time
        plain = Grid._play
        def _play(self, move):
            plain(self, move)
            if self.marks.count("") == 6:
                print("Here it comes.")
                {statement}
        Grid._play = _play
    """)


@pytest.mark.parametrize(
    ("statement", "told"),
    [
        ("self.marks[9]", r"It raised IndexError.*game.py.*self.marks\[9\]"),
        ("while True: abs(0)", r"It hung.*game.py.*while True"),
        ("time.sleep(60)", r"It hung.*game.py.*time.sleep"),
        ("os._exit(3)", "stopped with status 3"),
        ("self.seat = 2", "`seat` is 2"),
        ("self.marks = ['X'] * 9", "Seat 1 has no legal move"),
    ],
)
def test_a_failing_game_is_reported_with_its_seed_and_moves(
    use_games, tmp_path, monkeypatch, statement, told
):
    monkeypatch.setattr(engine, "HUNG_AFTER_S", 0.3)
    game = GAMES.find(write(tmp_path / "faulty", {"game.py": on_the_third_move(statement)}))
    with pytest.raises(GameFailure, match=f"(?s)^The game faulty failed.*{told}") as failure:
        play(tmp_path, game, "random", "random")
    failure.match(r'Seed: 0x0{30}ff.\nMoves: \["\w\d", "\w\d", "\w\d"\]\n.*\nHere it comes')


def test_a_game_that_never_ends_is_stopped(use_games, tmp_path):
    source = tic_tac_toe("Grid.legal = lambda self: ['pass']\nGrid._play = lambda self, move: []")
    with pytest.raises(GameFailure, match="not over after 100,000 moves"):
        play(tmp_path, GAMES.find(write(tmp_path / "endless", {"game.py": source})), "random", "random")


def test_a_game_that_needs_another_package_is_told_so(use_games, tmp_path):
    game = GAMES.find(write(tmp_path / "needy", {"game.py": tic_tac_toe("import pytest")}))
    with pytest.raises(GameFailure, match=r"No module named 'pytest'.*only the standard library"):
        play(tmp_path, game, "random", "random")


def test_an_engine_that_is_killed_from_outside_is_not_the_game_s_failure(tmp_path):
    setup = {
        "game": "kyoto-protocol",
        "players": 2,
        "seed": "1",
        "rules": 1,
        "components": None,
        "faulted": [],
    }
    with (
        Sandbox(tmp_path, choose_confinement()) as sandbox,
        engine.Engines(sandbox).lent(setup["game"]) as lent,
    ):
        step, _ = lent.tell(setup)
        os.kill(lent._process.pid, signal.SIGKILL)
        with pytest.raises(HostFailure, match="killed from outside") as failure:
            lent.tell(step["legal"][0])
        lent._process.close()
    assert not isinstance(failure.value, GameFailure)


def test_a_game_may_print_any_amount(use_games, tmp_path):
    game = GAMES.find(write(tmp_path / "loud", {"game.py": on_the_third_move("print('x' * 300_000)")}))
    assert len(play(tmp_path, game, "random", "random")["moves"]) >= 5
