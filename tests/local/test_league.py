"""The `league` command."""

import json
import re
import shutil
from codecs import BOM_UTF8
from collections import Counter
from itertools import islice

import pytest

from botyard.authoring.league.planning import SETTLED_MATCHES, Planner
from botyard.authoring.league.standings import League, Member
from botyard.authoring.metrics import METRICS, RANK
from botyard.cli import main
from tests.runner.scripted import KYOTO, source

BOTS = ("greedy", "greedy@early=-1", "random")
TERMS = ("--players", "2", "--seed", "1", "--jobs", "1")


@pytest.fixture(scope="module")
def first_matches(tmp_path_factory):
    file = tmp_path_factory.mktemp("league") / "league.jsonl"
    assert main(["league", KYOTO.slug, *BOTS, *TERMS, "--matches", "24", "--save", str(file)]) == 0
    return file


@pytest.fixture
def saved(first_matches, tmp_path):
    return shutil.copyfile(first_matches, tmp_path / "league.jsonl")


@pytest.fixture
def league(command, saved):
    return lambda *words: command("league", KYOTO.slug, *TERMS, "--save", saved, *words)


@pytest.mark.parametrize("metric", METRICS)
def test_the_standings_name_each_bot_as_typed_with_the_best_first(league, metric):
    answer = json.loads(league(*BOTS, "--matches", 0, "--metric", metric, "--json")[1])
    rows = answer["standings"]
    assert (answer["matches"], answer["played"], sum(row["matches"] for row in rows)) == (24, 0, 48)
    assert ({row["bot"] for row in rows}, [row["rank"] for row in rows]) == (set(BOTS), [1, 2, 3])
    assert rows[-1]["bot"] == "random"
    assert rows[0]["mu"] > rows[-1]["mu"]


def test_the_table_says_what_is_too_close_to_call(league):
    output = league(*BOTS, "--matches", 0, "--metric", "score")[1]
    assert re.search(r"^random +3 +3 ", output, re.MULTILINE)
    assert re.search(r"^greedy\S* leads, but it is too close to call with greedy\S*\.$", output, re.MULTILINE)


def test_a_new_version_joins_on_new_deals_and_its_old_one_keeps_its_place(league, saved, tmp_path):
    before, bot = saved.read_bytes(), tmp_path / "ada.py"
    for mark in ("one", "two"):
        bot.write_text(source(start=f"print('{mark}')"))
        answer = json.loads(league("greedy", bot, "--matches", 2, "--json")[1])
    assert saved.read_bytes().startswith(before)
    assert Counter(Counter(json.loads(line)["seed"] for line in saved.read_text().splitlines()).values()) == {
        2: 14
    }
    rows = {re.sub("#.*", "#", row["bot"]): (row["matches"], row["playing"]) for row in answer["standings"]}
    assert (rows[str(bot)], rows[f"{bot} #"], rows["random"][1]) == ((2, True), (2, False), False)
    assert (answer["matches"], answer["played"]) == (28, 2)


def test_saved_bots_that_no_match_links_to_the_new_ones_are_left_out(league):
    output = league("greedy@early=1", "greedy@early=2", "--matches", 0, "--metric", "score")[1]
    assert ("random" in output, "Left out: 3 saved bots" in output) == (False, True)
    assert ("leads" in output, "None of these bots has played yet." in output) == (False, True)


def test_a_league_that_is_already_settled_says_how_to_play_more(league, monkeypatch):
    monkeypatch.setattr("botyard.authoring.league.planning.SETTLED_MATCHES", 1)
    _, output, errors = league(*BOTS)
    assert ("24 matches (24 from" in output, "To play more, give --matches." in errors) == (True, True)


def test_export_finds_a_bot_by_its_name_without_its_parameters(command, saved):
    saved.write_text(saved.read_text().replace('"greedy', '"ada@pace=1'))
    assert command("export", saved, "--bot", "ada")[2] == "Exported 24 matches.\n"


def test_reproduce_reads_a_saved_match(command, saved):
    records = map(json.loads, saved.read_text().splitlines())
    number = next(n for n, record in enumerate(records, 1) if record["seats"][0]["bot"] == BOTS[1])
    assert "no difference" in command("reproduce", saved, "greedy", "--match", number, "--seat", 0)[1]


@pytest.mark.parametrize(("cut", "kept"), [(1, 24), (100, 23)])
def test_a_file_whose_end_was_cut_off_keeps_its_whole_matches(league, saved, cut, kept):
    saved.write_bytes(saved.read_bytes()[:-cut])
    assert league(*BOTS, "--matches", 1)[0] == 0
    assert len(list(map(json.loads, saved.read_text().splitlines()))) == kept + 1


def test_a_file_that_an_editor_joined_to_its_copy_gives_the_same_standings(league, saved):
    before = league(*BOTS, "--matches", 0, "--json")
    saved.write_bytes(BOM_UTF8 + 2 * saved.read_bytes().replace(b"\n", b"\r\n"))
    assert league(*BOTS, "--matches", 0, "--json") == before


@pytest.mark.parametrize(
    ("content", "words", "cause"),
    [
        (None, ["--players", 3], "have 2 players"),
        (None, ["--bank-ms", 5], "another clock: --start-ms 10000 --bank-ms 2000 "),
        (b"my notes", [], "line 1, is not a match"),
        (b'{"format":1}\n', [], "line 1, is not a match"),
    ],
)
def test_another_file_is_refused_and_left_unchanged(league, saved, content, words, cause):
    saved.write_bytes(content := content or saved.read_bytes())
    status, output, errors = league(*BOTS, "--matches", 1, *words)
    assert (status, output, cause in errors, saved.read_bytes()) == (1, "", True, content)


def test_a_file_that_would_change_a_bot_is_refused(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.py").write_text(source())
    status, _, errors = command("league", KYOTO.slug, ".", "greedy", "--matches=1", "--save=league.jsonl")
    assert (status, "outside the bot's folder" in errors) == (2, True)
    assert not (tmp_path / "league.jsonl").exists()


def test_one_bot_is_no_league(league):
    status, _, errors = league("greedy", "greedy")
    assert (status, "at least two different bots" in errors) == (2, True)


def planned(members, under_way=1, most=None):
    """The seatings of a league in which the earlier member always wins, with so many matches under way."""
    league = League(KYOTO, members, RANK)
    planner, matches = Planner(league, 4), []
    for match in islice(planner.matches(1, until_settled=most is None), most):
        matches.append(match)
        if len(matches) >= under_way:
            seed, seating = matches[-under_way]
            seats = [
                {"entrant": n, "rank": 1 + sorted(seating).index(n), "score": 0, "fault": None}
                for n in seating
            ]
            league.add({"seed": f"{seed:x}", "seats": seats})
            planner.note_ratings()
    return [match.seating for match in matches]


def test_the_number_of_jobs_does_not_change_who_plays_whom():
    alone, together = (planned([Member(name, name) for name in "abcdefgh"], jobs, 160) for jobs in (1, 64))
    assert alone == together


def test_a_newcomer_plays_in_every_match_until_it_is_settled():
    members = [Member(name, name, matches=SETTLED_MATCHES) for name in "abcdefgh"]
    seatings = planned([*members, Member("new", "new", matches=SETTLED_MATCHES - 40)])
    assert (len(seatings), all(8 in seating for seating in seatings)) == (40, True)
