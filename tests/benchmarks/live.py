"""Thirty people each play three `greedy` bots through the API, while every game's ladder is kept busy.

The people are threads of this process, which shares the two cores with the site.
"""

import os
import statistics
import time

from engines import GAMES
from tests.benchmarks.peers import keep_to
from tests.benchmarks.rows import Row, at_least, at_most
from tests.benchmarks.site import CORES, sql
from tests.drills import inside
from tests.drills.people import Person
from tests.stack import Stack, wait_for

PEOPLE, THINKING_SECONDS = 30, (1, 5)
SETTLING_SECONDS, WINDOW_SECONDS = 15, 60


def keep_ladders_busy():
    """With `random` and `greedy` bots, whose short matches make for a steady count."""
    from arena.ladders.configuration import change_ladder
    from arena.ladders.models import Ladder
    from arena.submissions.models import Bot

    Bot.objects.filter(owner__is_house=True, name="greedy").update(retired=False)
    for slug in GAMES:
        change_ladder(Ladder.objects.get(slug=slug), rest_sigma=0, rest_matches=10**6)
        for number in range(4):
            inside.upload(f"owner{number}", slug)
    wait_for(lambda: sql("SELECT min(rated) FROM ladders_ladder") > 20, "the ladders to start", 600)


def ladder_pace(seconds):
    """Matches rated each second, over so long."""
    before, began = sql("SELECT sum(rated) FROM ladders_ladder"), time.monotonic()
    time.sleep(seconds)
    return (sql("SELECT sum(rated) FROM ladders_ladder") - before) / (time.monotonic() - began)


def people_on(site):
    from arena.accounts import tokens
    from arena.accounts.models import User
    from arena.submissions.house import house_submission

    for number in range(PEOPLE):
        game = sorted(GAMES)[number % len(GAMES)]
        wanted = {"game": game, "opponents": [house_submission(game, "greedy").pk] * 3}
        token = tokens.issue(User.objects.create(username=f"person{number}"))
        yield Person(site.url, token, lambda _, it=wanted: it, number, THINKING_SECONDS, sends_twice=False)


def measure():
    keep_to(CORES)
    site = Stack(os.environ["BOTYARD_DATA"], f"--workers={CORES}")
    inside.attach(site.env)
    inside.prepare()
    site.start()
    try:
        keep_ladders_busy()
        before = ladder_pace(WINDOW_SECONDS / 2)
        people = [person.start() for person in people_on(site)]
        wait_for(lambda: all(person.waits or person.errors for person in people), "everyone's first turn")
        time.sleep(SETTLING_SECONDS)
        began, beside = time.monotonic(), ladder_pace(WINDOW_SECONDS)
        ended, memory = time.monotonic(), sql("SELECT max(memory_mib) FROM live_liveworker")
        # A turn that is still awaited must be counted too, or the slowest would be left out.
        wait_for(
            lambda: all(person.errors or person.waits[-1][0] > ended for person in people), "the last turns"
        )
        for person in people:
            person.leave()
        time.sleep(THINKING_SECONDS[1])
        alone = (before + ladder_pace(WINDOW_SECONDS / 2)) / 2
    finally:
        site.stop()

    assert not (errors := [error for person in people for error in person.errors]), errors
    waits = [seconds for person in people for at, seconds in person.waits if began <= at < ended]
    what = f"{PEOPLE} live matches: the median wait for three `greedy` bots, of {len(waits)}"
    yield at_most(what, 1000 * statistics.median(waits), 500, " ms")
    yield at_most("the 95th percentile", 1000 * statistics.quantiles(waits, n=20)[-1], 2000, " ms")
    yield at_least(
        "the ladders meanwhile", f"{beside:.1f} matches/s", beside / alone, 0.5, "their pace alone"
    )
    yield Row("the memory of their bots and engines", f"{memory} MiB")
