"""Plays ladders, tournaments and live matches on the real stack while breaking it, then audits the data.

The seed fixes the order and spacing of the failures. Exits with status 1 if the audit finds anything.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from contextlib import nullcontext, suppress
from math import ceil
from pathlib import Path
from random import Random

import psutil

from engines import GAMES
from tests.drills import inside
from tests.drills.inside import patiently
from tests.drills.people import Person
from tests.stack import Stack, redis_server, wait_for

OWNERS, MOST_MATCHES_BETWEEN_FAILURES = 6, 20
TOURNAMENTS = {"round-robin": "industrial-waste", "swiss": "kyoto-protocol", "knockout": "stinky-business"}


def workload(matches):
    """Steps that bring on at least so many matches, a third of them in tournaments."""
    from arena.ladders.configuration import change_ladder
    from arena.ladders.models import Ladder
    from arena.submissions.models import Bot
    from arena.tournaments import lifecycle
    from arena.tournaments.models import Tournament
    from arena.tournaments.progress import forecast

    def lengthen(game):
        each = ceil(matches * 2 / 3 / len(GAMES) * 4 / OWNERS)
        change_ladder(Ladder.objects.get(slug=game), rest_sigma=0, rest_matches=each)

    def hold(format, game):
        def plan(deals):
            fields = {"name": format, "format": format, "entry": "chosen", "seats": 4, "deals": deals}
            return lifecycle.draft(game, (), bots, **fields)

        bots = list(Bot.objects.filter(game=game, owner__is_house=False).exclude(current=None))
        if len(bots) < OWNERS:
            return "later"
        if not Tournament.objects.filter(name=format).exists():
            lifecycle.create(plan(ceil(matches / 9 / forecast(*plan(1)).matches)))
        return None

    for game in GAMES:
        yield lambda game=game: lengthen(game)
    for number in range(OWNERS):
        for game in GAMES:
            yield lambda number=number, game=game: inside.upload(f"owner{number}", game)
    for format, game in TOURNAMENTS.items():
        yield lambda format=format, game=game: hold(format, game)


def person_token():
    from arena.accounts import tokens
    from arena.accounts.models import User

    return tokens.issue(User.objects.get_or_create(username="person", is_staff=True)[0])  # No throttle.


def against_dice(person):
    """The next live match's request, once there are bots to play against."""
    bots = person.call("GET", "bots?owner=owner0")[1]["items"]
    if ready := [bot for bot in bots if bot["current"]]:
        bot = person.rng.choice(ready)
        return {"game": bot["game"], "opponents": [bot["current"]] * (GAMES[bot["game"]].players[0] - 1)}
    return None


def play_on():
    """Keeps a short drill going until each failure has been injected."""
    from arena.ladders.models import Ladder, Rating

    most = max(Rating.objects.filter(ladder__slug="kyoto-protocol").values_list("matches", flat=True))
    Ladder.objects.filter(slug="kyoto-protocol").update(rest_matches=most + 20, resting=False)


def inject(failures, matches, rng):
    """Injects every failure in shuffled rounds until the work is done, and counts those that took effect."""
    from tests.drills import audit

    landed, due, calm_until = Counter({failure.__name__: 0 for failure in failures}), [], 0
    longest_calm = min(MOST_MATCHES_BETWEEN_FAILURES, ceil(matches / 7))
    steps, deadline = list(workload(matches)), time.monotonic() + 300 + matches
    while steps or not all(landed.values()) or not patiently(audit.at_rest):
        assert time.monotonic() < deadline, f"the site did not come to rest after {landed}"
        time.sleep(0.05)
        if steps and patiently(steps[0]) != "later":
            del steps[0]
        if (played := patiently(audit.finished)) >= matches and not all(landed.values()):
            patiently(play_on)
        if played >= calm_until:
            due = due or rng.sample(failures, len(failures))
            with suppress(psutil.Error):  # It ended by itself just then.
                if patiently(due[-1]):
                    landed[due.pop().__name__] += 1
                    # Paced by matches, so that a slow machine does not spoil one match until it is set aside.
                    calm_until = patiently(audit.finished) + rng.randrange(longest_calm)
    return landed


def drill(folder, socket, matches, seed):
    env = {
        "BOTYARD_LEASE_SECONDS": "3",
        **({"CELERY_BROKER_URL": f"redis+socket://{socket}"} if socket else {}),
    }
    site, rng, start = Stack(folder / "data", "--workers=2", env=env), Random(seed), time.monotonic()
    inside.attach(site.env)
    inside.prepare()
    from tests.drills import audit
    from tests.drills.injection import Failures

    ours = inside.descendants()
    site.start()
    try:
        audit.count_finishes()
        person = Person(site.url, patiently(person_token), against_dice, seed).start()
        landed = inject(Failures(site, socket, rng).all(), matches, rng)
        person.finish()
        wait_for(lambda: site.get("/healthz")[0] == 200, "the site to answer")
        found, played, spoilt = patiently(
            lambda: (
                audit.findings() | audit.live_findings(person),
                audit.finished(),
                audit.spoilt_attempts(),
            )
        )
    finally:
        site.stop()
        print(site.output(), file=sys.stderr)
    with suppress(AssertionError):
        wait_for(lambda: set(inside.descendants()) <= set(ours), timeout=10)
    found["no process is left"] = [left.cmdline() for left in inside.descendants() if left not in ours]
    found[f"at least {matches} matches were played"] = [played] * (played < matches)

    print(f"{played} matches in {time.monotonic() - start:.0f} s. Spoilt attempts: {spoilt}.")
    print(f"Of those, {len(person.matches)} were live, with {len(person.made)} moves by a person.")
    print(f"{landed.total()} failures: {dict(landed)}")
    return audit.report(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--broker", choices=["postgres", "redis"], default="postgres")
    parser.add_argument("--matches", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    inside.adopt_orphans()
    with (
        tempfile.TemporaryDirectory(prefix="botyard-drill-") as folder,
        redis_server(Path(folder)) if args.broker == "redis" else nullcontext() as socket,
    ):
        return drill(Path(folder), socket, args.matches, args.seed)


if __name__ == "__main__":
    sys.exit(main())
