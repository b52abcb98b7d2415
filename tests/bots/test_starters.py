"""The starters play as they are, and `new` writes them."""

import json
import os
import re
import shlex
import subprocess
from dataclasses import replace

import pytest

from arena.intake import LANGUAGES, Bundle, from_path
from arena.runner import Clock, Deal, Entrant, Runner
from arena.runner.log import by_turn
from arena.runner.programs import Programs
from arena.runner.record import messages
from arena.sandbox import Sandbox, choose_confinement
from bots.starters import STARTERS, starter_files
from botyard.cli import main
from engines import GAMES
from tests.runner.installed import EACH_LANGUAGE, NEEDS
from tests.sandbox.running import read_line

FIRST_GAME = next(iter(GAMES))


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("bots")


@pytest.fixture(scope="module")
def runner(workspace):
    with Runner(workspace, choose_confinement()) as runner:
        yield runner


def starter(language, game=FIRST_GAME):
    """Without its README, a starter has one hash for all games, and is built once."""
    files = starter_files(game, language)
    del files["README.md"]
    return Bundle(files, STARTERS[language][0], language)


def play(runner, bundle, slug):
    game = GAMES[slug]
    deal = Deal(game, game.rules, game.components, Clock(), seed=5)
    return runner.play(deal, [Entrant.of(bundle.language, bundle)] * game.players[0])


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("language", EACH_LANGUAGE)
def test_each_starter_plays_each_game_without_a_fault_or_a_warning(runner, language, game):
    record = play(runner, starter(language, game), game)
    assert {(str(seat["fault"]), seat["log"]) for seat in record["seats"]} == {("None", "")}
    assert len({move["move"] for move in record["moves"] if move["by"] == "bot"}) > 3


@pytest.mark.parametrize("language", EACH_LANGUAGE)
def test_a_starter_repeats_itself_in_the_same_deal(runner, language):
    first, second = (
        [move["move"] for move in play(runner, starter(language), FIRST_GAME)["moves"]] for _ in "12"
    )
    assert first == second


@NEEDS["javascript"]
@pytest.mark.parametrize("kind", ["commonjs", "module"])
def test_the_javascript_starter_plays_as_either_type_of_package(runner, kind):
    bundle = starter("javascript")
    bundle = replace(bundle, files={**bundle.files, "package.json": json.dumps({"type": kind}).encode()})
    seats = play(runner, bundle, FIRST_GAME)["seats"]
    assert {(str(seat["fault"]), seat["log"]) for seat in seats} == {("None", "")}


@NEEDS["rust"]
def test_the_rust_starter_has_no_error_or_warning_in_edition_2024(tmp_path):
    starter("rust").write_to(tmp_path)
    check = ["rustc", "--edition=2024", "--emit=metadata", "main.rs"]
    said = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True)
    assert (said.returncode, said.stderr) == (0, "")


# Each prints the view, then an unfinished line that must not spoil the reply.
PRINT_THE_VIEW = {
    "python": 'import json; print(json.dumps(turn.view)); print("x", end="")',
    "cpp": 'std::cout << turn.view << "\\n" << "x";',
    "rust": 'println!("{}", turn.view); print!("x"); std::io::Write::flush(&mut std::io::stdout()).unwrap();',
    "javascript": 'console.log(JSON.stringify(turn.view)); process.stdout.write("x");',
    "java": 'System.out.println(turn.view()); System.out.print("x");',
}
PRINT_THE_PARAMS = {
    "python": 'import json; print("params", json.dumps(turn.params))',
    "cpp": 'std::cout << "params " << turn.params << "\\n";',
    "rust": 'println!("params {}", turn.params);',
    "javascript": 'console.log("params", JSON.stringify(turn.params));',
    "java": 'System.out.println("params " + turn.params());',
}
DEFAULTS = {"depth": 2, "weight": 0.5, "quick": True, "book": "none"}


def edited(language):
    """The starter with the example in its comment put to use, and then printing its parameters and view."""
    bundle = starter(language)
    source = bundle.files[bundle.entry].decode()
    example = re.findall(r"^ *(?:#|///?|\*) {5}(.*)|^ +\* (Json me.*|me\.fields.*)", source, re.MULTILINE)
    assert example, "the comment has lost its example"
    lines = [*map("".join, example), PRINT_THE_PARAMS[language], PRINT_THE_VIEW[language]]
    choice = re.search(r"^ +(return turn\.|let index)", source, re.MULTILINE).start()
    source = source[:choice] + "".join(f"    {line}\n" for line in lines) + source[choice:]
    return replace(bundle, files={**bundle.files, bundle.entry: source.encode()}, params=DEFAULTS)


@pytest.mark.parametrize("language", EACH_LANGUAGE)
def test_the_example_in_a_starter_works_and_the_view_arrives_whole(runner, language):
    record = play(runner, edited(language), "kyoto-protocol")
    assert record["seats"][0]["fault"] is None, record["seats"][0]["log"]
    lines = [
        line.removeprefix("x")
        for text in by_turn(record["seats"][0]["log"]).values()
        for line in text.split("\n")
    ]
    sent = [message["view"] for seat, message in messages(record) if seat == 0 and "view" in message]
    assert sent
    assert [json.loads(line) for line in lines if line.startswith('{"')] == sent


@pytest.mark.parametrize("language", EACH_LANGUAGE)
def test_each_kit_gives_the_defaults_and_their_overrides_from_one_build(runner, workspace, language):
    entrant = Entrant.of(language, edited(language))
    game = GAMES["kyoto-protocol"]
    deal = Deal(game, game.rules, game.components, Clock(), seed=5)
    record = runner.play(deal, [entrant, replace(entrant, params={"depth": 3})])
    for seat, params in zip(record["seats"], [DEFAULTS, {**DEFAULTS, "depth": 3}], strict=True):
        assert json.loads(re.search(r"params (.*)", seat["log"])[1]) == seat["params"] == params
    assert len({path.resolve() for path in (workspace / entrant.hash).glob("build-*")}) <= 1


@pytest.mark.parametrize("ascii_only", [True, False])
@pytest.mark.parametrize("language", [each for each in EACH_LANGUAGE if each.values != ("python",)])
def test_a_starter_reads_and_writes_any_json(workspace, language, ascii_only):
    text = 'q" b\\ / \b\f\n\r\t\x01 é € 😀'
    view = {"players": [{}], text: [text, "", [], {}, [[None]], True, False, 0, -3, 2.5, 1e-7, 2**40]}
    start = {"type": "start", "seat": 0, "players": 1, "seed": 2**31 - 1, "new": [1]}
    turn = {"type": "turn", "turn": 7, "view": view, "events": [view], "legal": [text], "time_ms": 1}
    lines = (
        json.dumps(message, ensure_ascii=ascii_only) + "\n" for message in (start, {"type": "new"}, turn)
    )
    with Sandbox(workspace, choose_confinement()) as sandbox:
        program = Programs(sandbox).prepare(Entrant.of(language, edited(language)), FIRST_GAME, 64)
        with sandbox.start(program.spec) as bot:
            os.write(bot.stdin, "".join(lines).encode())
            replies = [json.loads(read_line(bot.stdout)) for _ in range(2)]
            assert replies == [{"ready": True}, {"turn": 7, "move": text}]
            printed = next(line for line in iter(lambda: read_line(bot.stderr), "") if "players" in line)
    assert json.loads(printed) == view


@pytest.mark.parametrize("language", LANGUAGES)
def test_new_writes_a_folder_that_intake_takes_unchanged(tmp_path, language):
    assert main(["new", FIRST_GAME, str(tmp_path / "my" / "bot"), "--language", language]) == 0
    expected = Bundle(starter_files(FIRST_GAME, language), LANGUAGES[language].entry, language)
    assert from_path(tmp_path / "my" / "bot") == expected


def test_the_commands_that_new_suggests_work(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main(["new", FIRST_GAME, "my bot"])
    assert main([*shlex.split(capsys.readouterr().out.splitlines()[-1])[1:], "--json"]) == 0
    assert [seat["fault"] for seat in json.loads(capsys.readouterr().out)["seats"]] == [None] * 4

    monkeypatch.chdir("my bot")
    replay = re.search(r"^botyard (.*--replay.*)", (tmp_path / "my bot/README.md").read_text(), re.MULTILINE)
    assert main(replay[1].split()) == 0
    assert from_path(tmp_path / "my bot").files == starter_files(FIRST_GAME, "python")


@pytest.mark.parametrize("name", ["main.py", "readme.md", "main.cpp"])
def test_new_writes_nothing_where_a_file_is_in_the_way(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert main(["new", FIRST_GAME, str(tmp_path)]) == 1
    assert f"already holds {name}" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_new_explains_a_folder_that_is_a_file(tmp_path, capsys):
    (tmp_path / "bot").write_text("mine")
    assert main(["new", FIRST_GAME, str(tmp_path / "bot")]) == 1
    assert "Choose another folder" in capsys.readouterr().err


@pytest.mark.parametrize(("game", "language"), [("chess", "python"), (FIRST_GAME, "../python")])
def test_there_is_no_starter_for_an_unknown_game_or_language(game, language):
    with pytest.raises(ValueError, match="Choose one of"):
        starter_files(game, language)
