"""`new-game` and `check-game`, as a game's author uses them."""

import shlex
import sys

import pytest

from arena.replay import offline_page
from botyard.cli import main
from engines import GAMES
from tests.local.commands import botyard, output_of
from tests.replay.records import played


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    GAMES.refresh()


def edited_game(tmp_path, file, old, new):
    assert main(["new-game", "my_game"]) == 0
    path = tmp_path / "my_game" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return "./my_game"


def test_a_new_game_passes_every_check_and_plays_by_the_commands_that_are_printed(tmp_path):
    check, play, up = [
        line for line in output_of("new-game", "My Game").splitlines() if line.startswith("  ")
    ]
    report = output_of(*shlex.split(check)[2:])
    assert "Checking My Game for 2, 3 and 4 players" in report
    assert ("15 checks passed." in report, "not checked" in report) == (True, False)
    assert "greedy" in output_of(*shlex.split(play)[2:])
    assert 'Botyard.board("my-game"' in (tmp_path / "match.html").read_text()
    assert shlex.split(up)[0] == f"BOTYARD_GAMES={tmp_path / 'My Game'}"


def test_a_game_named_with_digits_has_its_board_drawn_and_styled(tmp_path, page):
    assert main(["new-game", "2048"]) == 0
    page.set_content(offline_page(played(GAMES.find("./2048").slug, 4)))
    assert page.locator(".board .square").count() == 25
    assert page.locator(".board .field").evaluate("node => getComputedStyle(node).display") == "grid"


@pytest.mark.parametrize(
    ("folder", "message"),
    [("Kyoto_Protocol", "already a game called kyoto-protocol"), ("jeu d'été", "such as my_game")],
)
def test_a_name_that_cannot_be_a_games_is_refused(tmp_path, capsys, folder, message):
    assert main(["new-game", folder]) == 1
    assert (message in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [])


def test_nothing_is_written_to_a_folder_that_has_one_of_the_files(tmp_path, capsys):
    (folder := tmp_path / "mine").mkdir()
    (folder / "rules.md").write_text("Mine")
    assert main(["new-game", "mine"]) == 1
    assert "already holds rules.md" in capsys.readouterr().err
    assert [file.read_text() for file in folder.iterdir()] == ["Mine"]


def test_a_fault_exits_with_1_and_says_what_was_left(tmp_path):
    done = botyard("check-game", edited_game(tmp_path, "game.py", "deepcopy(self.trees)", "set(self.trees)"))
    assert done.returncode == 1
    for part in ("FAULT", "Players: 2", "Seed:    8", "['trees'] is a set", "13 checks did not run"):
        assert part in done.stdout


def test_a_game_that_is_not_there_is_a_usage_error_as_it_is_for_play():
    for name in ("no-such-game", "./no_such_folder"):
        with pytest.raises(SystemExit, match="2"):
            main(["check-game", name])


@pytest.mark.parametrize("file", ["rules.md", "board/board.js", "board/board.css"])
def test_a_board_or_rules_file_that_is_not_text_is_a_fault(tmp_path, capsys, file):
    assert main(["new-game", "my_game"]) == 0
    (tmp_path / "my_game" / file).write_bytes(b"\x89PNG\r\n" + bytes(2000) + bytes(range(256)))
    assert main(["check-game", "./my_game"]) == 1
    assert f"{file} is not a text file" in capsys.readouterr().err


def test_play_gives_up_on_a_game_that_hangs_while_it_is_imported(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("engines.loading.IMPORT_SECONDS", 0.5)
    game = edited_game(tmp_path, "game.py", "CENTRE =", "__import__('time').sleep(60)\nCENTRE =")
    with pytest.raises(SystemExit):
        main(["play", game, "random", "random"])
    assert "still being imported after 0.5 seconds (game.py, line" in capsys.readouterr().err


def test_a_game_that_does_not_load_is_told_its_line(tmp_path):
    done = botyard("check-game", edited_game(tmp_path, "game.py", 'CENTRE = "c3"', "CENTRE = c3"))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "NameError: name 'c3' is not defined (game.py, line" in done.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("bots/greedy.py", '["crop"]', '["size"]', "KeyError: 'size'"),
        ("game.py", "self.cart = move", "self.cart = open(NOTES).read() + move", "notes.txt"),
        ("game.py", "CENTRE =", "__import__('sys').path.append(ELSEWHERE); import far\nCENTRE =", "'far'"),
        ("game.py", 'event["seat"]', 'event["who"]', "KeyError: 'who'"),
    ],
    ids=[
        "a house bot crashes",
        "the game reads a file elsewhere",
        "the game imports a module from elsewhere",
        "the replay cannot be narrated",
    ],
)
def test_what_fails_in_the_sandboxed_match_is_a_fault(tmp_path, capsys, monkeypatch, file, old, new, message):
    monkeypatch.setattr("botyard.commands.check_game.CHECKS", {})
    (notes := tmp_path / "notes.txt").touch()
    (tmp_path / "far.py").touch()
    monkeypatch.setattr("sys.path", [*sys.path])
    new = new.replace("NOTES", repr(str(notes))).replace("ELSEWHERE", repr(str(tmp_path)))
    game = edited_game(tmp_path, file, old, new)
    assert main(["check-game", game]) == 1
    report = capsys.readouterr().out
    assert ("in the sandbox ... FAULT" in report, message in report) == (True, True), report
