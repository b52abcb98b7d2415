"""The author's commands on outside games, and records that outlive a component set."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from engines import GAMES
from engines.conformance import CHECKS, Trial
from tests.local.commands import botyard, output_of
from tests.plugins.conftest import OLD_RECIPE, copy_of_botyard, write
from tests.stack import ROOT


def test_a_starter_is_written_played_and_compared_by_the_game_s_path(examples):
    hint = output_of("new", "./high_card", "my-bot", cwd=examples).splitlines()[-1]
    assert "High Card, 1 match" in output_of(*shlex.split(hint)[2:], cwd=examples)
    words = (
        "compare",
        "high_card",
        "my-bot",
        "random",
        "--players=2",
        "--max-matches=8",
        "--jobs=2",
        "--json",
    )
    assert json.loads(output_of(*words, "--no-sandbox", cwd=examples))["new"]["faults"] == 0


def test_a_record_asks_for_its_game_and_replays_after_the_components_change(examples):
    game, file = write(examples / "tic_tac_toe", {"components.toml": "size = 3"}), examples / "match.json"
    file.write_text(output_of("play", game, "greedy", "random", "--json"))
    write(game, {"components.toml": "size = 4"})
    refusal = botyard("reproduce", file, "greedy")
    assert (refusal.returncode, "give its folder with --game" in refusal.stderr) == (1, True)
    assert "no difference" in output_of("reproduce", file, "greedy", "--game", game, "--debug")
    rows = output_of("export", file, "--rows", "--game", game).splitlines()
    assert len(rows) >= 4


def test_the_manual_s_card_game_leaks_nothing_and_samples_consistently(use_games, examples):
    trial = Trial(str(examples / "high_card"), sizes=[3])
    for name in ("ends", "json", "leaks", "sample"):
        trial.run(CHECKS[name])
    assert trial.probes.scramble


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    manage = copy_of_botyard(tmp_path_factory.mktemp("copy"))

    def run(*words):
        done = subprocess.run(
            [sys.executable, manage, *words], capture_output=True, text=True, cwd=run.folder
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run.folder = manage.parent
    return run


def test_a_folder_written_for_the_first_release_works_when_copied_in(copy):
    shutil.copytree(OLD_RECIPE, copy.folder, dirs_exist_ok=True)
    record = json.loads(copy("play", "sealed-bids", "greedy", "random", "--json"))
    assert [seat["fault"] for seat in record["seats"]] == [None, None]


def test_records_replay_after_a_shipped_set_is_edited_and_edited_again(copy):
    file = copy.folder / "engines/kyoto_protocol/components.toml"
    shipped, play = file.read_text(), ("play", "kyoto-protocol", "random", "random", "--json")
    released = (ROOT / "tests/releases/0.1.0/records.jsonl").read_text().splitlines(keepends=True)
    records = [line for line in released if json.loads(line)["game"] == "kyoto-protocol"]
    assert any("component_set" not in line for line in records)
    for offer in (4, 5):
        file.write_text(shipped.replace("offer = 3", f"offer = {offer}"))
        records.append(copy(*play))
        assert json.loads(records[-1])["component_set"]["offer"] == offer
    (copy.folder / "all.jsonl").write_text("".join(records))
    assert len(copy("export", "all.jsonl").splitlines()) == len(records)


def test_each_shipped_set_is_kept_among_the_released_ones():
    assert [slug for slug, game in GAMES.items() if game.components.hash not in game.released_sets] == []
