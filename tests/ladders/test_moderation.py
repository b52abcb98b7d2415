import threading
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection, transaction

from arena.ladders import ratings
from arena.ladders.configuration import change_ladder
from arena.ladders.history import effect_of
from arena.ladders.models import Ladder
from arena.ladders.moderation import disqualify, reinstate, restore, void
from arena.ladders.scheduling import advance_ladders
from arena.matches.models import Match
from arena.refusals import Refused
from tests.ladders.league import board, entered, numbers, open_matches, play_queue, play_until_rest, sidelined


@pytest.fixture
def mine(cup):
    """A submission with 12 matches on a ladder at rest."""
    (submission,) = entered(cup, "mine")
    play_until_rest()
    return submission


def test_voiding_the_last_match_gives_the_ratings_from_before_it_and_can_be_undone(cup, mine):
    before, last = numbers(cup), Match.objects.filter(on_ladder__order=12)
    expected = effect_of(last.get().pk).changes[last.get().seats.get(submission=mine).number].before
    assert void(last, "The host was broken.") == 1
    assert board(cup)["mine"].skill == pytest.approx(expected)
    assert effect_of(last.get().pk)[2:] == ("The host was broken.", False, {})
    assert restore(last) == 1
    assert numbers(cup) == before


def test_voided_matches_are_made_up_for(cup, mine):
    void(Match.objects.all(), "The host was broken.")
    assert board(cup)["mine"].matches == 0
    play_until_rest()
    assert (board(cup)["mine"].matches, Match.objects.count()) == (12, 24)


def test_a_disqualified_bot_leaves_the_standings_and_the_others_ratings(cup, mine):
    before, entry = numbers(cup), mine.bot.entries.get()
    disqualify(entry, "It was copied.")
    assert {name: rating.matches for name, rating in board(cup).items()} == dict.fromkeys(
        ["expert", "greedy", "random"], 12
    )
    seat = mine.seats.first()
    assert set(effect_of(seat.match_id).changes) == {0, 1, 2, 3} - {seat.number}
    assert list(sidelined(mine.owner)) == [entry]
    advance_ladders()
    assert not open_matches().exists()
    reinstate(entry)
    assert numbers(cup) == before


def test_moderation_stored_by_the_first_release_goes_on_the_record(client, cup, mine):
    first, second = cup.matches.order_by("pk").values_list("pk", flat=True)[:2]
    cup.matches.filter(pk__in=[first, second]).update(voided="The host was broken.")
    mine.bot.entries.update(disqualified="It was copied.")
    import_module("arena.ladders.migrations.0005_stored_moderation").record_stored_moderation(apps, None)
    assert list(cup.moderation.order_by("pk").values_list("action", "matches", "bot", "reason")) == [
        ("void", f"{first}, {second}", None, "The host was broken."),
        ("disqualify", "", mine.bot_id, "It was copied."),
    ]
    assert "The host was broken." in client.get("/ladders/cup/").text


@pytest.mark.parametrize("reason", [" ", "x" * 501, "a\0b"])
def test_a_ruling_needs_a_reason_that_can_be_shown(db, reason):
    with pytest.raises(Refused, match="Give a reason"):
        void(Match.objects.all(), reason)


def test_the_scheduler_finishes_a_long_rebuild_before_it_queues_more(cup, mine, monkeypatch):
    monkeypatch.setattr(ratings, "BATCH", 5)
    old = board(cup)["mine"].skill
    change_ladder(cup, beta=20)
    assert cup.rebuilding
    assert advance_ladders()
    assert (board(cup)["mine"].matches, open_matches().count()) == (10, 0)
    advance_ladders()
    assert not Ladder.objects.get().rebuilding
    assert board(cup)["mine"].sigma > old.sigma


@pytest.mark.django_db(transaction=True)
def test_a_second_writer_passes_a_ladder_by_and_no_match_counts_twice(ladder):
    def pass_elsewhere():
        advance_ladders()
        connection.close()

    def race(writers):
        threads = [threading.Thread(target=pass_elsewhere) for _ in range(writers)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    change_ladder(ladder, rest_matches=8)
    advance_ladders(), play_queue()
    with transaction.atomic():
        ladder.lock()
        race(1)
    assert board(ladder)["greedy"].matches == 0
    race(3)
    assert (board(ladder)["greedy"].matches, open_matches().count()) == (4, 4)
