"""Finding games, and saying why one is left out."""

import re
from importlib import import_module

import pytest

from engines import GAMES, UnknownGame
from tests.plugins.conftest import EXAMPLES, MANUAL, tic_tac_toe, write


def test_the_setting_takes_a_game_s_folder_or_one_that_holds_several(use_games, examples, tmp_path):
    write(tmp_path, {"My Game/game.py": tic_tac_toe()})
    use_games(examples, "", tmp_path / "My Game", examples / "high_card")
    assert list(GAMES)[-3:] == ["high-card", "tic-tac-toe", "my-game"]
    assert (GAMES.problems(), GAMES["high-card"].title) == ({}, "High Card")


def test_a_game_s_modules_are_imported_relatively_or_under_engines(use_games, tmp_path):
    imports = "from .a import A\nfrom engines.several.deep.b import B\nGAME.title = A + B"
    files = {"game.py": tic_tac_toe(imports), "a.py": "A = 'a'", "deep/b.py": "from ..a import A as B"}
    use_games(write(tmp_path / "several", files))
    assert GAMES["several"].title == "aa"


def test_a_game_may_have_the_name_of_one_of_our_modules(use_games, tmp_path):
    use_games(write(tmp_path / "chance", {"game.py": EXAMPLES["high_card/game.py"]}))
    assert GAMES["chance"].new(2, seed=1).legal()


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"game.py": "\n1 / 0"}, r"ZeroDivisionError: division by zero \(game.py, line 2\)"),
        ({"game.py": "raise SystemExit(3)"}, "SystemExit: 3"),
        ({"game.py": "def ("}, r"SyntaxError: .* \(game.py, line 1\)"),
        ({"game.py": tic_tac_toe("GAME = TicTacToe")}, "must set GAME to an instance"),
        ({"game.py": "from engines.kyoto_protocol.game import GAME"}, "is another game's"),
        ({"game.py": tic_tac_toe("GAME.players = 2")}, r"range\(2, 3\) for exactly two"),
        ({"game.py": "import my_cards", "my_cards.py": ""}, "from .my_cards import"),
        ({"game.py": tic_tac_toe(), "components.toml": "size ="}, "components.toml: .*TOML"),
    ],
)
def test_a_game_that_does_not_load_says_why_and_stops_no_other(use_games, examples, files, told):
    write(examples / "broken", files)
    use_games(examples)
    assert {"broken", "high-card", "kyoto-protocol"} & set(GAMES) == {"high-card", "kyoto-protocol"}
    with pytest.raises(UnknownGame, match=told) as refusal:
        GAMES.require("broken")
    assert GAMES.problems() == {"broken": str(refusal.value)}


def test_places_that_give_no_game_are_reported(use_games, tmp_path):
    write(tmp_path, {"empty/notes.txt": "", "c++/game.py": tic_tac_toe()})
    use_games(*(places := [tmp_path / "absent", tmp_path / "empty", tmp_path / "c++"]))
    for place, told in zip(places, ["No such file", "has a game.py", "Rename it"], strict=True):
        assert told in GAMES.problems()[str(place)]


def test_two_games_with_one_slug_are_both_named_and_a_shipped_one_stays(use_games, tmp_path):
    folders = ["a/twin", "b/Twin", "a/kyoto_protocol"]
    write(tmp_path, {f"{folder}/game.py": tic_tac_toe() for folder in folders})
    use_games(tmp_path / "a", tmp_path / "b")
    with pytest.raises(UnknownGame, match=r"Two games are called twin: .*a/twin and .*b/Twin"):
        GAMES.require("twin")
    assert "engines/kyoto_protocol" in GAMES.problems()[str(tmp_path / "a/kyoto_protocol")]
    with pytest.raises(UnknownGame, match="also called kyoto-protocol"):
        GAMES.find(tmp_path / "a/kyoto_protocol")
    assert GAMES["kyoto-protocol"].title == "Kyoto Protocol"
    assert GAMES.find(tmp_path / "b/Twin").folder == tmp_path / "b/Twin"


def test_only_find_takes_a_path(use_games, examples, monkeypatch):
    monkeypatch.chdir(examples / "high_card")
    with pytest.raises(UnknownGame, match="There is no game"):
        GAMES.require(str(examples / "high_card"))
    assert GAMES.find(".") is GAMES.find("game.py") is GAMES.find("../high_card/") is GAMES["high-card"]
    assert GAMES.find(GAMES["kyoto-protocol"].folder) is GAMES["kyoto-protocol"]
    with pytest.raises(UnknownGame, match=r"has no game\.py"):
        GAMES.find("..")


def test_every_public_name_in_the_manual_exists():
    rows = re.findall(r"^\| `(engines[\w.]*)` \| (.*) \|$", MANUAL, re.MULTILINE)
    assert len(rows) > 10
    for module, names in rows:
        for name in re.findall(r"`(\w+)`", names):
            assert hasattr(import_module(module), name), f"{module}.{name}"
