"""`play --from`, `replay`, `--profile` and `reproduce --all`: the commands that look into one match."""

import json
import re

import pytest

from arena.runner.record import first_state
from botyard.authoring.records import checked
from tests.local.commands import output_of
from tests.local.servers import answering
from tests.runner.scripted import KYOTO, source

SLOW = """
def ponder():
    burn(0.02)
if asked < 6: ponder()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds six matches of `first.py`, which plays its first legal move, against `random`."""
    folder = tmp_path_factory.mktemp("playing-on")
    (folder / "first.py").write_text(source())
    (folder / "last.py").write_text(source(turn="move = message['legal'][-1]"))
    words = ("first.py", "random", "--seed=3", "--matches=6", "--jobs=1", "--json")
    (folder / "all.jsonl").write_text(output_of("play", KYOTO.slug, *words, cwd=folder))
    return folder


@pytest.fixture
def records(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return [json.loads(line) for line in (folder / "all.jsonl").read_text().splitlines()]


def moves_of(record):
    return [move["move"] for move in record["moves"]]


def decision_of(record, seat):
    """A turn in mid-game at which that seat chose, and its legal moves."""
    state = first_state(record)
    for turn, move in enumerate(record["moves"]):
        if turn > 20 and (move["seat"], move["by"]) == (seat, "bot"):
            return turn, state.legal()
        state.apply(move["move"])
    raise AssertionError("It made no choice.")


def played_on(command, folder, *words):
    status, printed, errors = command("play", "--from", *words, "--json")
    assert status == 0, errors
    (folder / "on.json").write_text(printed)
    return checked(json.loads(printed), "It"), errors


def test_with_nothing_changed_the_match_goes_on_as_it_did(command, records):
    status, printed, _ = command("play", "--from", "all.jsonl", "--match", 4, "--turn", 30)
    assert (status, "Every move is as it was." in printed) == (0, True)
    for number, seat in enumerate(records[3]["seats"]):
        assert re.search(rf"{number} {seat['bot']} +{seat['score']} +{seat['score']} ", printed)


def test_another_move_makes_a_record_that_reproduces(command, folder, records):
    turn, legal = decision_of(records[0], seat=1)
    other = next(move for move in legal if move != moves_of(records[0])[turn])
    record, _ = played_on(command, folder, "all.jsonl", "--turn", turn, "--move", other)
    assert record["moves"][:turn] == records[0]["moves"][:turn]
    assert record["moves"][turn] == {"seat": 1, "move": other, "by": "person", "cpu_us": 0}
    assert re.search(r"no difference from the match in \d\d", command("reproduce", "on.json", "random")[1])


def test_one_bot_takes_the_seat_to_move_and_reproduces_from_there(command, folder, records):
    turn, legal = decision_of(records[0], seat=0)
    record, errors = played_on(command, folder, "all.jsonl", "--turn", turn, "last.py", "--replay=on.html")
    assert "last.py takes seat 0." in errors
    assert [seat["bot"] for seat in record["seats"]] == ["last", "random"]
    assert moves_of(record)[: turn + 1] == [*moves_of(records[0])[:turn], legal[-1]]
    assert re.search(r"no difference from the match in \d\d", command("reproduce", "on.json", "last.py")[1])
    assert "Kyoto Protocol: last, random" in (folder / "on.html").read_text()


def test_a_bot_is_found_from_inside_its_own_folder(command, folder, records, tmp_path, monkeypatch):
    (own := tmp_path / "first").mkdir()
    (own / "main.py").write_text(source())
    monkeypatch.chdir(own)
    record, _ = played_on(command, tmp_path, folder / "all.jsonl", "--turn", len(records[0]["moves"]) - 1)
    assert [seat["bot"] for seat in record["seats"]] == ["first", "random"]


def test_a_sites_names_choose_no_local_file_and_no_house_bot_but_its_own(command, folder, records):
    for seat, owner in zip(records[0]["seats"], ("ada", "house"), strict=True):
        seat.update(submission=1, owner=owner)
    with answering((200, json.dumps(records[0]).encode())) as (url, asked):
        turn = len(records[0]["moves"]) - 1
        record, errors = played_on(command, folder, f"{url}/matches/7/", "--turn", turn, KYOTO.slug)
    assert asked == ["/api/v1/matches/7"]
    assert [seat["bot"] for seat in record["seats"]] == ["greedy", "random"]
    assert "Seat 0's 'first' is not here, so greedy stands in." in errors


def test_a_fault_stands_unless_the_match_goes_on_from_before_it(command, folder, records):
    (folder / "shaky.py").write_text(source(turn="assert asked < 4"))
    crashed, _ = played_on(command, folder, "all.jsonl", "--turn=0", KYOTO.slug, "shaky.py", "random")
    (folder / "on.json").rename(folder / "crashed.json")
    turn = crashed["seats"][0]["fault"]["turn"]
    late, errors = played_on(command, folder, "crashed.json", "--turn", turn + 1, "first.py", "random")
    assert f"For it to play, give --turn {turn}." in errors
    assert (moves_of(late), late["seats"][0]["fault"]) == (moves_of(crashed), crashed["seats"][0]["fault"])
    mended, _ = played_on(command, folder, "crashed.json", "--turn", turn, "first.py")
    assert moves_of(mended) == moves_of(records[0])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play --from all.jsonl", "--from needs --turn"),
        ("play --from all.jsonl --turn 9999", "so no turn 9999"),
        ("play --from all.jsonl --turn 0 --move fly", "cannot play 'fly' at turn 0. Its legal moves are: "),
        ("play --from all.jsonl --turn 0 --match 7", "holds no record number 7. It has 6."),
        ("play --from all.jsonl --turn 0 --seed 1", "Leave out --seed."),
        ("play --from all.jsonl --turn 0 --bank-ms 5", "Leave out --bank-ms."),
        ("play --from all.jsonl --turn 0 --matches 2", "Leave out --matches."),
        ("play --from all.jsonl --turn 0 --replay all.jsonl", "would overwrite the records"),
        ("play --from all.jsonl --turn 0 industrial-waste", "is of kyoto-protocol, not industrial-waste"),
        ("play --from all.jsonl --turn 0 random random random random", "has 2 seats"),
        ("play kyoto-protocol random random --match 5", "To play several matches, give --matches."),
        ("play kyoto-protocol", "required: BOT"),
        ("replay all.jsonl", "Give --output"),
        ("replay all.jsonl --output ./all.jsonl", "would overwrite the records"),
        ("replay all.jsonl --lost frist", "Its bots are: first, random."),
        ("replay all.jsonl --lost first.py@depth=2", "has no seat"),
        ("reproduce all.jsonl random --inputs all.jsonl", "would overwrite the records"),
        ("reproduce all.jsonl random --profile --debug", "goes without --debug"),
    ],
)
def test_a_slip_is_named(command, records, line, message):
    status, printed, errors = command(*line.split())
    assert (bool(status), printed) == (True, "")
    assert message in errors


def test_replay_finds_the_worst_loss_and_writes_the_same_page_as_its_number(command, folder, records):
    assert len(command("replay", "all.jsonl", "--list")[1].splitlines()) == 6
    behind = {}
    for number, record in enumerate(records, 1):
        seats = {seat["bot"]: seat for seat in record["seats"]}
        if seats["first"]["rank"] == 2:
            behind[number] = seats["random"]["score"] - seats["first"]["score"]
    assert len(set(behind.values())) > 1
    worst_first = sorted(behind, key=behind.get, reverse=True)

    _, listed, errors = command("replay", "all.jsonl", "--lost", "first.py", "--output", "worst.html")
    assert list(map(int, re.findall(r"Match (\d+): random -?\d+, first", listed))) == worst_first
    assert f"lost {len(behind)} of 6" in errors
    for number, is_same in ((worst_first[0], True), (worst_first[-1], False)):
        command("replay", "all.jsonl", "--match", number, "--output", "chosen.html")
        assert ((folder / "chosen.html").read_text() == (folder / "worst.html").read_text()) == is_same


def test_reproduce_lists_every_difference_when_asked(command, records):
    words = ("reproduce", "all.jsonl", "last.py", "--seat=0")
    some, every = command(*words)[1], command(*words, "--all")[1]
    count = int(re.match(r"Seat 0: (\d+) of", every)[1])
    assert (some.count("  Turn "), every.count("  Turn ")) == (10, count)
    assert f"And {count - 10} more. --all lists them." in some


def share_of(function, report):
    return float(re.search(rf"^{function} \(\w+\.py:\d+\) +([\d.]+)%", report, re.M)[1])


def test_a_profile_names_the_slow_function_and_leaves_the_record_clean(command, folder, records):
    (folder / "slow.py").write_text(source(turn=SLOW))
    words = ("slow.py", "random", "--profile", "--json", "--matches=2", "--jobs=2")
    _, printed, report = command("play", KYOTO.slug, *words)
    assert re.findall(r"Profile of (\w+)", report) == ["slow"]
    assert share_of("ponder", report) > 50
    for line in printed.splitlines():
        assert [(seat["log"], "profile" in seat) for seat in json.loads(line)["seats"]] == [("", False)] * 2


def test_a_bot_that_runs_out_of_time_still_has_a_profile(command, folder, records):
    (folder / "stuck.py").write_text(source(turn="burn(60)"))
    records[0]["clock"] |= {"bank_ms": 100}
    (folder / "short.json").write_text(json.dumps(records[0]))
    _, report, _ = command("reproduce", "short.json", "stuck.py", "--seat=0", "--profile")
    assert "Now: timeout" in report
    assert share_of("burn", report) > 50
