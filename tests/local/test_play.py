"""The `play` command, as its users run it."""

import json
import os

import pytest

from arena.runner.cores import share_of
from arena.runner.record import first_state
from bots.house import house_bots
from tests.local.commands import botyard
from tests.runner.scripted import KYOTO, source


def play(*words):
    return botyard("play", *words)


def records(*words):
    done = play(KYOTO.slug, *words, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_deal_is_rotated_through_the_seats_whatever_the_number_of_jobs():
    words = ("greedy", "random", "random", "--matches", 6, "--seed", 7)
    alone, together = records(*words, "--jobs", 1), records(*words, "--jobs", 2)
    assert [[m["move"] for m in r["moves"]] for r in alone] == [
        [m["move"] for m in r["moves"]] for r in together
    ]
    assert [seat["bot"] for seat in alone[0]["seats"]] == ["greedy", "random", "random"]
    assert int(alone[0]["seed"], 16) == 7 != int(alone[3]["seed"], 16)
    for rotation in (alone[:3], alone[3:]):
        assert len({record["seed"] for record in rotation}) == 1
        for seat in range(3):
            assert {record["seats"][seat]["entrant"] for record in rotation} == {0, 1, 2}


def test_each_job_keeps_to_cores_of_its_own(tmp_path):
    (bot := tmp_path / "where.py").write_text(source(start="print(sorted(os.sched_getaffinity(0)))"))
    logs = {seat["log"] for r in records(bot, bot, "--matches", 8, "--jobs", 2) for seat in r["seats"]}
    assert logs <= {f"[start] {share_of(os.sched_getaffinity(0), job, 2)}\n" for job in range(2)}


def test_a_fault_is_a_result_and_the_table_explains_it(tmp_path):
    (tmp_path / "shaky.py").write_text(source(turn="1 / 0"))
    done = play(KYOTO.slug, tmp_path / "shaky.py", "random", "--matches", 2)
    assert done.returncode == 0
    rows = [line.split()[:3] for line in done.stdout.splitlines()]
    assert ["random", "2", "100.0%"] in rows
    assert ["shaky", "0", "0.0%"] in rows
    assert "First fault of shaky: crash at turn" in done.stdout
    assert "ZeroDivisionError" in done.stdout
    assert "0/2" in done.stderr


def test_a_folder_bot_finds_its_modules_and_data_by_relative_path(tmp_path):
    (tmp_path / "main.py").write_text(
        source(start="import helper; print(helper.WORD, open('model.txt').read())")
    )
    (tmp_path / "helper.py").write_text("WORD = 'found'")
    (tmp_path / "model.txt").write_text("weights")
    assert records(tmp_path, "random")[0]["seats"][0]["log"] == "[start] found weights\n"


def test_another_component_set_is_played_given_to_the_bots_and_embedded(tmp_path):
    shipped = (KYOTO.folder / "components.toml").read_text()
    (tmp_path / "set.toml").write_text(shipped.replace("offer = 3", "offer = 5"))
    (tmp_path / "bot.py").write_text(source(start="print(message['components']['offer'])"))
    (record,) = records(tmp_path / "bot.py", "greedy", "--components", tmp_path / "set.toml")
    assert record["seats"][0]["log"] == "[start] 5\n"
    assert record["components"] != KYOTO.components.hash
    assert len(first_state(record).view(None)["offer"]) == 5

    (tmp_path / "set.toml").write_text(shipped.replace("cards = 30", "cards = -1"))
    refused = play(KYOTO.slug, "random", "random", "--components", tmp_path / "set.toml")
    assert (refused.returncode, "fuels.coal.cards must be" in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["chess", "random", "random"], "kyoto-protocol"),
        ([KYOTO.slug, "random"], "needs 2 to 7 bots, not 1"),
        ([KYOTO.slug, "random", "gredy"], "'gredy' is no file or folder, and not a house bot (random, "),
        ([KYOTO.slug, "random", "random", "--matches", "0"], "--matches: give a whole number"),
        ([KYOTO.slug, "random", "random", "--seed", "lucky"], "--seed: give a whole number"),
        ([KYOTO.slug, "random", "random", "--replay", "/nonexistent/a.html"], "a folder that exists"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_cause(words, cause):
    done = play(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_replay_tells_apart_bots_of_one_name_by_their_paths(tmp_path):
    bots = [tmp_path / folder / "ada.py" for folder in ("old", "new")]
    for bot in bots:
        bot.parent.mkdir()
        bot.write_bytes(house_bots(KYOTO.slug)["random"].read_bytes())
    file = tmp_path / "match.html"
    assert play(KYOTO.slug, *map(str, bots), "random", "random", "--replay", str(file)).returncode == 0
    assert '"names": ["old/ada.py", "new/ada.py", "random", "random"]' in file.read_text()
