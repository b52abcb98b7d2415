import re
from importlib import import_module

import pytest
from django.apps import apps

from arena.ladders import ratings
from arena.ladders.configuration import change_ladder
from arena.ladders.history import curve, effect_of
from arena.ladders.moderation import rerate, unbench
from arena.ladders.scheduling import advance_ladders
from arena.matches.models import Seat
from arena.stats.rater import UNKNOWN, successor
from arena.submissions.uploads import go_back_to, set_retired
from tests.cast import ready, upload
from tests.ladders.league import board, numbers, open_matches, play_queue, play_until_rest, sidelined


def test_each_match_tells_what_it_did_to_each_rating(ladder, owner):
    mine = ready(owner, "strong")
    advance_ladders()
    assert effect_of(open_matches().first().pk).changes == {}
    play_until_rest()
    skill = UNKNOWN
    for seat in Seat.objects.filter(submission=mine).order_by("match__on_ladder__order"):
        change = effect_of(seat.match_id).changes[seat.number]
        assert change.before == pytest.approx(skill)
        assert change.gain > 0
        skill = change.after
    assert skill == pytest.approx(board(ladder)["strong"].skill)
    assert effect_of(0) is None


def test_a_house_bot_that_sits_twice_is_rated_once_in_a_seat_chosen_before_play(ladder):
    advance_ladders()
    expected = {
        match.pk: {
            min(match.seats.filter(submission=s.submission), key=lambda s: s.entrant).number
            for s in match.seats.all()
        }
        for match in open_matches()
    }
    play_queue(), advance_ladders()
    assert {pk: set(effect_of(pk).changes) for pk in expected} == expected
    assert [len(seats) for seats in expected.values()] == [3] * 4


def test_a_changed_bot_starts_uncertain_near_its_predecessor(ladder, owner):
    ready(owner, "strong")
    play_until_rest()
    old = board(ladder)["strong"]
    new = ready(owner, "strong", "print('changed')")
    advance_ladders()
    heir = board(ladder)["strong"]
    assert (heir.submission, heir.matches, heir.skill) == (new, 0, successor(old.skill))
    play_queue(), advance_ladders()
    first = Seat.objects.filter(submission=new).earliest("match__on_ladder__order")
    assert effect_of(first.match_id).changes[first.number].before == pytest.approx(heir.skill)


def test_the_same_content_keeps_its_rating_however_it_comes_back(ladder, owner):
    first = ready(owner, "mine", "print(1)")
    play_until_rest()
    settled = board(ladder)["mine"]
    second = ready(owner, "mine", "print(2)")
    play_until_rest()
    upload(owner, "mine", "print(1)")
    advance_ladders()
    assert (board(ladder)["mine"], board(ladder)["mine"].skill) == (settled, settled.skill)
    assert not open_matches().exists()

    set_retired(first.bot, True), advance_ladders()
    assert "mine" not in board(ladder)
    go_back_to(second), advance_ladders()
    assert (board(ladder)["mine"].submission, board(ladder)["mine"].matches) == (second, 12)


def test_a_bot_that_keeps_faulting_is_benched_and_its_owner_told_why(ladder, owner, rival):
    change_ladder(ladder, rest_matches=100)
    ready(owner, "crasher")
    play_until_rest()
    (entry,) = sidelined(owner)
    assert entry.rating.faults == entry.rating.matches < 30
    assert "faulted in 10 of its last 10 matches" in entry.rating.benched
    assert re.search(r"lastly in match \d+\. The bot exited with status 1\.", entry.rating.benched)
    assert not sidelined(rival)

    ready(owner, "crasher", "print('mended')"), advance_ladders()
    assert not sidelined(owner)
    assert open_matches().exists()


def test_a_benching_stored_by_the_first_release_loses_its_raw_code_and_is_confirmed(ladder, owner):
    change_ladder(ladder, rest_matches=100)
    ready(owner, "crasher")
    play_until_rest()
    rating = board(ladder)["crasher"]
    stored = rating.benched.replace(". The bot exited", " (crash). The bot exited")
    assert stored != rating.benched
    ladder.ratings.filter(pk=rating.pk).update(benched=stored)
    import_module("arena.ladders.migrations.0006_wake_and_reword").reword_benchings(apps, None)
    assert rerate(ladder) == 0


def test_a_pardon_gives_a_benched_bot_a_new_chance_and_survives_a_rerate(ladder, owner):
    change_ladder(ladder, rest_matches=100)
    ready(owner, "crasher")
    play_until_rest()
    benched = board(ladder)["crasher"]
    unbench(benched)
    advance_ladders(), play_queue(), advance_ladders()
    assert board(ladder)["crasher"].matches == benched.matches + 4
    assert not sidelined(owner)
    assert rerate(ladder) == 0


def test_a_curve_stays_short_and_even_and_ends_at_the_present(ladder, monkeypatch):
    monkeypatch.setattr(ratings, "HISTORY_POINTS", 4)
    change_ladder(ladder, house_matches=28, rest_matches=28)
    play_until_rest()
    rating = board(ladder)["greedy"]
    assert [point.matches for point in curve(rating)] == [8, 16, 24, 28]
    assert curve(rating)[-1].skill == rating.skill


@pytest.mark.parametrize("batch", [7, 500])
def test_rerating_gives_exactly_the_same_numbers(ladder, owner, rival, monkeypatch, batch):
    ready(rival, "crasher")
    for version in range(5):  # Some versions never play, and others are replaced with matches under way.
        ready(owner, "mine", f"print({version})"), advance_ladders()
        if version in (1, 3):
            play_queue(), advance_ladders()
    play_queue(), advance_ladders()
    ready(owner, "mine", "print('last')"), advance_ladders(), play_queue(), advance_ladders()
    before = numbers(ladder)
    monkeypatch.setattr(ratings, "BATCH", batch)
    assert rerate(ladder) == 0
    assert numbers(ladder) == before

    ladder.ratings.filter(submission__bot__name="greedy").update(mu=99)
    assert rerate(ladder) == 1
    assert numbers(ladder) == before


def test_matches_that_the_first_release_rated_keep_their_numbers_and_later_ones_are_not_narrowed(
    ladder, owner
):
    def as_rated(first_rater_until):
        ladder.update(first_rater_until=first_rater_until)
        rerate(ladder)
        return numbers(ladder)[1]

    change_ladder(ladder, beta=0.1)
    ready(owner, "strong")
    play_until_rest(), ladder.refresh_from_db()
    old, mixed, new = as_rated(ladder.numbered), as_rated(8), as_rated(0)
    assert old[:8] == mixed[:8] != new[:8]
    assert old[8:] != mixed[8:]
