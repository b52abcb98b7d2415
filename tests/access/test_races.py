"""Every writing action against every other, and against itself.

The routes come from table.py and the scheduler's steps from its own list, so a new one is raced with no
change here. Add to `VARIANTS` if a route locks other rows for another input, and to `leave_work_due` if a
new step of the scheduler needs something to do.
"""

import copy
import logging
import re
from datetime import timedelta
from functools import partial
from itertools import product
from unittest import mock

import pytest
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.utils import timezone

from arena.accounts.models import User
from arena.ladders import moderation
from arena.ladders.models import Ladder
from arena.live.limits import ABANDON_AFTER
from arena.live.models import LiveMatch
from arena.live.queries import find
from arena.live.storing import store
from arena.matches import leases
from arena.matches.models import Match
from arena.matches.records import record_of
from arena.matches.tasks import play_matches
from arena.trials.validation import validate_submissions
from botyard.hosting.scheduler import STEPS
from tests.access.overlap import Overlapper
from tests.access.sending import send
from tests.access.table import OWNER, STAFF, TABLE, UPLOAD, rows
from tests.access.world import World
from tests.cast import GAME, random_record, ready, upload
from tests.tournaments.event import newest_wins

EARLIER = {**UPLOAD, "name": "twice", "file": b"# first\n"}
VARIANTS = [
    *rows(
        OWNER,
        ("POST /api/v1/submissions", EARLIER),
        ("POST /api/v1/submissions", {**EARLIER, "ladder": GAME}),
        ("POST /api/v1/ladders/cup/entries", {"bot": "{twice}"}),
        "POST /api/v1/submissions/{first_of_twice}/go-back",
        ("POST /api/v1/tournaments/{open}/entrants", {"bot": "{team_bot}"}),
    ),
    *rows(STAFF, *(f"POST /api/v1/tournaments/{{running}}/{action}" for action in ("cancel", "resume"))),
]


def leave_work_due(world):
    """Gives the scheduler's steps something to do, and returns a match that a worker is playing."""
    owner = User.objects.get(username="owner")
    upload(owner, "mine", "# Its validation match has ended.")
    validate_submissions()
    running = [leases.claim(["python"]) for _ in range(Match.objects.filter(status="queued").count())]
    last_of_each = {Match.objects.get(pk=each.match_id).purpose: each for each in running}
    for attempt in last_of_each.values():
        leases.finish(attempt, newest_wins(Match.objects.get(pk=attempt.match_id)))
    running = [each for each in running if each not in last_of_each.values()]
    played = next(each for each in running if Match.objects.get(pk=each.match_id).purpose == "tournament")
    for attempt in running:
        if attempt != played:
            leases.hand_back(attempt)
    Match.objects.filter(pk=played.match_id).update(held_until=timezone.now() - timedelta(seconds=1))

    upload(owner, "mine", "# Its validation match is not queued yet.")
    earlier = ready(owner, "twice", EARLIER["file"].decode())
    ready(owner, "twice", "# second")
    world.names |= {"twice": earlier.bot_id, "first_of_twice": earlier.pk}
    return played


def live_work(world):
    """A live match for a worker to move in, and one for it to store. Another is due to be abandoned."""
    LiveMatch.objects.filter(pk=world.names["friendly"]).update(moved_at=timezone.now() - ABANDON_AFTER)
    live = find(world.names["live"])
    return live, (live, record_of(Match.objects.get(pk=world.names["live_match"])))


def actions_in(world):
    """Each writing action by its name. One that fails raises, or logs an error."""

    def request(row):
        answer = send(**world.request(row, "owner" if "owner" in row.who else "staff"))
        if answer.failure:
            raise RuntimeError(answer.failure)

    def run_afresh(step):
        # A step that is a method remembers when it last ran, so each run gets a copy of its object.
        return step.__func__(copy.copy(step.__self__)) if hasattr(step, "__self__") else step()

    played = leave_work_due(world)
    live, over = live_work(world)
    next_move = {"seat": 0, "move": world.names["live_move"], "by": "forced", "cpu_us": 0}
    record = random_record(Match.objects.get(pk=played.match_id), logs={0: "[start] Hello.\n"})
    writing = [row for row in TABLE + VARIANTS if row.method != "GET"]
    return {
        **{f"{row.method} {row.path} {row.fields}": partial(request, row) for row in writing},
        **{f"scheduler: {step}": partial(run_afresh, step) for step in STEPS},
        "command: rerate": lambda: moderation.rerate(Ladder.objects.get(slug=GAME)),
        "live worker: move": lambda: live.change(**live.adding([next_move])),
        "live worker: store": lambda: store(*over),
        "worker: claim": lambda: leases.claim(["python"]),
        "worker: renew": lambda: leases.renew(played),
        "worker: finish": lambda: leases.finish(played, record),
        "worker: give up": lambda: leases.give_up(played, "The host failed."),
        "worker: hand back": lambda: leases.hand_back(played),
    }


@pytest.fixture
def site(transactional_db, settings):
    """The actions, and what overlaps them. Requests keep their connections, and no worker is woken."""
    settings.EMAIL_HOST = "127.0.0.1"
    actions, overlapper = actions_in(World()), Overlapper()
    signals = (request_started, request_finished)
    for signal in signals:
        signal.disconnect(close_old_connections)
    with mock.patch.object(play_matches, "delay"):
        yield actions, overlapper
    for signal in signals:
        signal.connect(close_old_connections)
    overlapper.close()


def deletes_accounts(name):
    """Such an action locks most of what the others do, so its pairs take longer than all the rest."""
    return (
        re.match(r"POST /(account|people/{leaver}|classes/{leavers})/delete(-accounts)?/", name) is not None
    )


@pytest.mark.parametrize("deleting", [False, pytest.param(True, marks=pytest.mark.long)])
def test_no_two_writing_actions_deadlock_or_fail_when_they_overlap(site, caplog, deleting):
    actions, overlapper = site
    actions = {name: action for name, action in actions.items() if deleting or not deletes_accounts(name)}
    # A page and a route of the API that run the same statements on the same rows count as one action.
    names = {overlapper.trace(action): name for name, action in actions.items()}
    failures, runs = [], 0
    for first, second in product(names, repeat=2):
        if names[first].startswith("scheduler") and names[second].startswith("scheduler"):
            continue  # Only one scheduler is active, and it runs one step at a time.
        if deleting and not any(deletes_accounts(names[each]) for each in (first, second)):
            continue
        stops = set(first.stops_against(second))
        if first is second and first.statements:  # New rows have no locks to trace, but can clash too.
            stops.add(len(first.statements))
        for stop in stops:
            caplog.clear()
            errors = overlapper.overlap(actions[names[first]], stop, actions[names[second]])
            errors += [each.message for each in caplog.records if is_alarming(each)]
            if errors:
                failures.append(f"{names[first]}, stopped at {stop}, and {names[second]}: {errors!r:.300}")
            runs += 1
    print(f"{len(actions)} actions, of which {len(names)} differ, were overlapped {runs} times.")
    assert not failures, "\n".join(failures)
    assert runs > (1 if deleting else 3) * len(names)


def is_alarming(record):
    return record.levelno >= logging.ERROR or "lost a race" in record.message
