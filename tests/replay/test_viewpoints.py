import gzip
import json
from copy import deepcopy
from random import Random

import pytest

from arena.replay import ReplayError, frames
from arena.replay.deltas import decoded
from arena.replay.playback import positions
from engines import GAMES
from tests.replay.records import play, played, views

KYOTO = GAMES["kyoto-protocol"]


def frames_of(record, viewpoint="all"):
    return list(decoded(json.loads(json.dumps(frames(record, viewpoint)))["frames"]))


@pytest.mark.parametrize("slug", GAMES)
@pytest.mark.parametrize(("viewpoint", "seat"), [("public", None), ("1", 1)])
def test_a_viewpoint_holds_what_the_engine_shows_it_and_no_more(slug, viewpoint, seat):
    game = GAMES[slug]
    record = played(slug, game.players[0])
    for frame, (state, events) in zip(frames_of(record, viewpoint), positions(record), strict=True):
        seen = [event.view(seat) for event in events if event.view(seat)]
        assert set(frame) == {"view", "stage", "tally", "seat", "by", "events", "lines", "key"}
        assert (frame["view"], frame["events"]) == (state.view(seat), seen)
        assert frame["lines"] == [game.narrate(event) for event in seen]
        assert frame["by"] is None or frame["seat"] == seat


@pytest.mark.parametrize("slug", GAMES)
def test_a_seat_is_shown_only_points_that_no_hidden_card_could_change(slug):
    """If this fails, name the source in the game's `secret_points`."""
    game, rng = GAMES[slug], Random(1)
    shown = frames_of(played(slug, game.players[-1]), "1")[:-1]
    for frame in shown[:: len(shown) // 60]:
        for points, guessed in zip(frame["tally"], game.sample(frame["view"], rng).tally(), strict=True):
            known = {source: part for source, part in points.items() if part is not None}
            assert known.items() <= guessed.items()


def test_secret_points_are_told_to_their_seat_and_to_all_at_the_end(monkeypatch):
    monkeypatch.setattr(KYOTO, "secret_points", frozenset({"Flipped cards"}))
    record = played(KYOTO.slug, 2)
    *_, before, last = frames_of(record, "1")
    assert [points["Flipped cards"] is None for points in before["tally"]] == [True, False]
    assert [sum(points.values()) for points in last["tally"]] == [seat["score"] for seat in record["seats"]]


def test_a_drawn_card_is_named_only_to_those_who_saw_it():
    record = played(KYOTO.slug, 2)
    turn = next(at for at, move in enumerate(record["moves"]) if (move["seat"], move["move"]) == (0, "draw"))
    told = {view: frames_of(record, view)[turn + 1]["lines"][0] for view in ("all", "0", "1", "public")}
    assert told["all"] == told["0"] != told["1"] == told["public"] == "{0} draws a card from the deck."


def test_no_document_holds_a_log_or_the_seed():
    record = played(KYOTO.slug, 2)
    assert "likes" in record["seats"][0]["log"]
    for viewpoint in ("all", "public", "0"):
        text = json.dumps(frames(record, viewpoint))
        assert "likes" not in text
        assert record["seed"] not in text


@pytest.mark.parametrize("slug", GAMES)
def test_the_largest_table_downloads_in_under_100_kb(slug):
    document = frames(played(slug, GAMES[slug].players[-1]))
    assert len(gzip.compress(json.dumps(document).encode(), 6)) < 100_000


def test_a_match_that_stalls_costs_so_little_a_move_that_the_longest_possible_would_too():
    record = played("industrial-waste", 4, bot="passive")
    size = len(gzip.compress(json.dumps(frames(record)).encode(), 6))
    assert size / len(record["moves"]) * 2160 < 75_000


def test_a_record_replays_with_the_component_set_it_embeds():
    record = play(KYOTO.slug, 3, components={**KYOTO.components.data, "offer": 5})
    assert frames(record)["components"]["offer"] == 5
    assert [frame["view"] for frame in frames_of(record)] == list(views(record))


def test_a_record_replays_under_its_own_rules_version(monkeypatch):
    record, versions, new = played(KYOTO.slug, 2), [], KYOTO._new
    monkeypatch.setattr(KYOTO, "rules", 2)
    monkeypatch.setattr(KYOTO, "_new", lambda *setup: versions.append(setup[2]) or new(*setup))
    frames(record)
    assert versions == [1]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda record: record.update(format=2), "in format 2"),
        (lambda record: record.update(game="chess"), "no game 'chess'"),
        (lambda record: record.update(rules=9), "no rules version 9"),
        (lambda record: record.update(components="0" * 64), "does not hold it"),
        (lambda record: record.pop("moves"), "once it is finished"),
        (lambda record: record["moves"].pop(), "before the game's end"),
        (lambda record: record["moves"][3].update(move="resign"), "'resign' is not a legal move"),
    ],
)
def test_a_record_that_cannot_be_replayed_says_why(spoil, message):
    record = deepcopy(played(KYOTO.slug, 2))
    spoil(record)
    with pytest.raises(ReplayError, match=message):
        frames(record)


@pytest.mark.parametrize("viewpoint", ["2", "-1", "", "everything"])
def test_an_unknown_viewpoint_is_refused_with_the_known_ones(viewpoint):
    with pytest.raises(ReplayError, match="all, public, 0, 1"):
        frames(played(KYOTO.slug, 2), viewpoint)
