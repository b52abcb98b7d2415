"""`BOT@name=value` in the local commands, and seatings that would repeat a game."""

import json
from itertools import islice

import pytest

from arena.runner.log import by_turn
from botyard.authoring.deals import deal_seeds, rotated_matches
from botyard.authoring.entrants import find_bot
from botyard.authoring.pairs import OLD, Pairs
from engines.chance import shuffled
from tests.bots.table import play
from tests.releases.house_matches import HOUSE
from tests.runner.scripted import KYOTO, source


@pytest.fixture
def bot(tmp_path):
    (folder := tmp_path / "ada").mkdir()
    start, turn = "print(json.dumps(params := message['params']))", "move = message['legal'][params['pick']]"
    (folder / "main.py").write_text(source(start=start, turn=turn))
    (folder / "bot.toml").write_text("[params]\npick = 0\nbook = 'none'\n")
    return folder


def test_a_record_keeps_the_parameters_and_reproduce_uses_them(command, bot, tmp_path):
    _, output, _ = command("play", KYOTO.slug, f"{bot}@pick=-1", "random", "--json")
    tuned, plain = json.loads(output)["seats"]
    assert (tuned["bot"], tuned["params"], "params" in plain) == (
        "ada@pick=-1",
        {"pick": -1, "book": "none"},
        False,
    )
    assert json.loads(by_turn(tuned["log"])["start"]) == tuned["params"]

    (file := tmp_path / "match.json").write_text(output)
    _, report, note = command("reproduce", file, bot)
    assert "no difference" in report
    assert "pick=-1, as in the match" in note
    assert "differ from the match" in command("reproduce", file, f"{bot}@pick=0")[1]


def test_a_misspelt_name_is_wrong_usage(command, bot):
    status, output, errors = command("play", KYOTO.slug, f"{bot}@pik=1", "random")
    assert (status, output, "Did you mean pick?" in errors) == (2, "", True)
    assert "The bot has none" in command("play", KYOTO.slug, "random@pick=1", "random")[2]


def test_a_lone_file_is_said_to_go_without_its_folders_parameters(command, bot):
    assert "bot.toml beside it" in command("play", KYOTO.slug, f"{bot}/main.py@pick=1", "random")[2]
    assert "beside it" not in command("play", KYOTO.slug, f"{bot}@pik=1", "random")[2]


def test_submit_says_that_a_site_plays_the_defaults(command, bot):
    status, _, errors = command(
        "submit", KYOTO.slug, f"{bot}@pick=1", "--site=http://127.0.0.1:1", "--token=t"
    )
    assert (status, "Set pick=1 in its bot.toml" in errors) == (2, True)


def test_a_path_with_an_at_sign_is_still_a_path(bot):
    odd = bot.rename(bot.with_name("ada@pick=1"))
    assert find_bot(KYOTO, str(odd)).typed == {}
    assert find_bot(KYOTO, f"{odd}@book=me@home").typed == {"book": "me@home"}


def test_self_play_never_repeats_a_game(command, bot):
    words = ("play", KYOTO.slug, bot, f"{bot}@pick=0", "--matches", 3, "--jobs", 1, "--json")
    assert len({json.loads(line)["seed"] for line in command(*words)[1].splitlines()}) == 3


@pytest.mark.parametrize(("bots", "per_deal"), [("aaaa", {1}), ("abbb", {4}), ("aabb", {2, 4})])
def test_a_deal_is_played_once_in_each_seating_that_differs(bots, per_deal):
    games = [
        (seed, tuple(bots[n] for n in seating)) for seed, seating in islice(rotated_matches(1, bots), 99)
    ]
    assert len(set(games)) == len(games)
    seeds = [seed for seed, _ in games]
    assert {seeds.count(seed) for seed in seeds if seed != seeds[-1]} == per_deal


def test_distinct_bots_keep_the_matches_of_the_first_release():
    released = []
    for number, seed in enumerate(islice(deal_seeds(7), 5)):
        order = shuffled(range(4), seed, "seating") if number else range(4)
        released += [(seed, tuple(order[(seat - shift) % 4] for seat in range(4))) for shift in range(4)]
    assert list(islice(rotated_matches(7, "abcd"), 20)) == released


def test_compare_plays_once_a_seating_in_which_an_opponent_is_old_by_another_name():
    assert (
        len(Pairs(4, [2], ["new", "old", "old"]).matches_of(1))
        == len(Pairs(4, [OLD], "no").matches_of(1))
        == 5
    )


@pytest.mark.parametrize("slug", ["kyoto-protocol", "industrial-waste"])
def test_with_its_default_parameters_greedy_plays_as_it_was_released(slug):
    released = str(HOUSE / "0.1.0" / slug.replace("-", "_") / "greedy.py")
    now, then = ([match.moves for match in play(slug, [bot] * 4, 4)] for bot in ("greedy", released))
    assert now == then
