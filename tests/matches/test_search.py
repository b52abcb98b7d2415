from itertools import product

import pytest
from django.db.models import Q

from arena.filtering import MatchFilter
from arena.ladders.configuration import create_ladder
from arena.ladders.models import LadderMatch
from arena.matches.models import Match
from arena.matches.queue import queue_deal
from arena.matches.search import find_matches
from arena.matches.terms import default_terms
from engines import GAMES
from tests.cast import GAME, finish_next, ready


@pytest.fixture
def bots(owner):
    a, b, c = (ready(owner, name) for name in "abc")
    for lineup in ([a, b], [b, c], [a, a, c], [a, b], [b, c]):
        queue_deal(default_terms(GAMES[GAME]), lineup, "test")
    for number in range(9):
        finish_next(faulted=[0] if number % 3 == 0 else [])
    return a.pk, b.pk, c.pk


def every_page(**filters):
    """Pages to the oldest match, and checks that paging back gives the same list."""
    ids, before = [], None
    while True:
        page = find_matches(**filters, before=before, size=2)
        ids += [match.pk for match in page.matches]
        if (before := page.next) is None:
            break
    back = [match.pk for match in page.matches]
    while page.previous:
        page = find_matches(**filters, after=page.previous, size=2)
        back[:0] = [match.pk for match in page.matches]
    assert back == ids
    return ids


def test_paging_through_any_filter_gives_just_the_matches_that_fit_newest_first(bots):
    a, b, _ = bots
    matches = list(Match.objects.order_by("-pk").prefetch_related("seats"))
    for submissions, status, outcome, fault in product(
        ([a], [a, b], []), (None, "queued"), (None, "won", "lost"), (False, True)
    ):

        def fits(seat, submissions=submissions, outcome=outcome, fault=fault):
            own = [each for each in seat.match.seats.all() if each.submission_id == seat.submission_id]
            winning = [each for each in own if each.rank == 1 and not each.fault]
            result = "won" if seat in winning else "lost" if seat.rank and not winning else None
            return (
                seat.submission_id in submissions and outcome in (None, result) and (seat.fault or not fault)
            )

        expected = [m.pk for m in matches if status in (None, m.status) and any(map(fits, m.seats.all()))]
        assert every_page(submissions=submissions, status=status, outcome=outcome, fault=fault) == expected
    assert every_page() == every_page(game=GAME) == [match.pk for match in matches]
    assert len(every_page(fault=True)) == 3
    assert every_page(game="chess") == every_page(submissions=[a], also=Q(purpose="ladder")) == []


def test_an_event_gives_just_its_own_matches_among_the_others(bots, house_bots):
    ladder = create_ladder(GAME, "cup", "Cup")
    assert every_page(event=ladder.matches.all()) == []
    own = list(Match.objects.order_by("-pk"))[1:-1:2]
    LadderMatch.objects.bulk_create(LadderMatch(match=match, ladder=ladder) for match in own)
    for filters in ({}, {"game": GAME}, {"fault": True}, {"status": "queued"}, {"submissions": bots[:1]}):
        expected = [match.pk for match in own if match.pk in every_page(**filters)]
        assert every_page(event=ladder.matches.all(), **filters) == expected != []
    assert every_page(event=ladder.matches.all(), game="chess") == []
    assert every_page(submissions=bots, game="chess") == []


def test_a_page_takes_a_fixed_number_of_queries(bots, django_assert_num_queries):
    with django_assert_num_queries(3):
        page = find_matches(submissions=bots, status="finished")
        assert {seat.submission.owner.username for match in page.matches for seat in match.seats.all()} == {
            "owner"
        }


def test_an_export_and_the_pages_agree_on_every_filter(bots, house_bots):
    ladder, matches = create_ladder(GAME, "cup", "Cup"), list(Match.objects.order_by("pk"))
    LadderMatch.objects.bulk_create(LadderMatch(match=match, ladder=ladder) for match in matches[::2])
    middle, counts = matches[4].finished_at, set()
    for where, whose, what in product(
        ({}, {"game": GAME}, {"ladder": ladder}),
        ({}, {"owner": "OWNER", "bot_name": "A"}, {"submission": bots[1], "outcome": "lost"}),
        ({}, {"fault": True}, {"status": "queued"}, {"since": middle}, {"until": middle}),
    ):
        wanted = MatchFilter(**where, **whose, **what)
        assert list(wanted.all().order_by("-pk")) == wanted.page().matches, wanted
        counts.add(len(wanted.page().matches))
    assert len(counts) > 5
