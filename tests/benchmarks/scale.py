"""Pages, API routes and a scheduler pass at 1,000,000 matches against 10,000, with 2,000 bots on one ladder.

The matches are made by SQL, with no move logs: nothing that is measured reads one. Each size has its own
database, and requests go to them in turn, since a virtual machine's speed drifts within seconds.
"""

import time
from statistics import median

from django.db import connection, connections

from tests.benchmarks.rows import Row
from tests.drills import inside

GAME, BOTS, FEW, MANY, REPEATS = "kyoto-protocol", 2000, 10_000, 1_000_000, 31

# The first bot sits in a tenth of the matches. One match in a hundred has a fault.
GROW = """
SET session_replication_role = replica;
CREATE TEMP TABLE field AS
    SELECT row_number() OVER (ORDER BY id) - 1 AS place, id FROM submissions_submission
    WHERE owner_id IN (SELECT id FROM accounts_user WHERE NOT is_house);
CREATE TEMP TABLE made AS
    SELECT n, nextval('matches_match_id_seq') AS id FROM generate_series(1, %(count)s) n;
INSERT INTO matches_match
    (id, deal_id, game, purpose, status, priority, languages, attempts, finished_at, has_fault)
    SELECT id, (SELECT min(id) FROM matches_deal), %(game)s, 'ladder', 'finished', 2, '{python}', 1,
        now() - interval '1 day', n %% 100 = 0
    FROM made;
INSERT INTO matches_seat (match_id, submission_id, number, entrant, rank, score, cpu_ms, fault, fault_message)
    SELECT made.id, field.id, seat, seat, 1 + (n / 7 + seat) %% 4, 20, 10,
        CASE WHEN n %% 100 = 0 AND seat = 0 THEN 'crash' ELSE '' END, ''
    FROM made CROSS JOIN generate_series(0, 3) seat JOIN field ON place =
        CASE WHEN seat = 0 AND n %% 10 = 0 THEN 0
        ELSE 1 + (n + seat * (1 + n / 2000 %% 400)) %% (%(bots)s - 1) END
    ORDER BY made.id, seat;
INSERT INTO ladders_laddermatch (match_id, ladder_id, "order", finals, voided, changes)
    SELECT made.id, ladder.id, numbered + n, false, '', '{{0,25,1,25,1}}'
    FROM made, ladders_ladder ladder WHERE slug = %(game)s;
UPDATE ladders_ladder SET numbered = numbered + %(count)s, rated = rated + %(count)s WHERE slug = %(game)s;
DROP TABLE field, made;
RESET session_replication_role;
"""


def measure():
    inside.attach({"BOTYARD_ALLOWED_HOSTS": "testserver"})
    inside.prepare()
    from botyard.hosting.database import database

    with database():
        first = _populate()
        _grow(FEW)
        copy = _copy_database()
        _grow(MANY - FEW)
        found = _time_all(first, [copy, connections["default"]])
        copy.close()
    for what, ((few_ms, before), (ms, queries)) in found.items():
        ratio = ms / few_ms
        measured = f"{ms:.0f} ms, {queries} queries"
        against = f"{ratio:.2f}x its time at {FEW:,}" + f", with {before} queries" * (before != queries)
        yield Row(
            f"At {MANY:,} matches: {what}", measured, against, "1.5x", ratio <= 1.5 and before == queries
        )


def _populate():
    from arena.ladders.configuration import change_ladder
    from arena.ladders.models import Ladder, Rating
    from arena.submissions.uploads import conclude
    from botyard.hosting.scheduler import schedule_once

    bots = [inside.upload(f"owner{number}", GAME) for number in range(BOTS)]
    for submission in bots:
        conclude(submission, "ready", "")
    change_ladder(Ladder.objects.get(slug=GAME), rest_sigma=0, rest_matches=10**6)
    schedule_once()
    ratings = list(Rating.objects.all())
    for rating in ratings:
        rating.mu, rating.sigma, rating.matches = 10 + rating.pk * 7919 % 3000 / 100, 0.8, 64
        rating.history = [[count, rating.mu, 0.8] for count in range(1, 65)]
    Rating.objects.bulk_update(ratings, ["mu", "sigma", "matches", "history"], batch_size=100)
    return bots[0]


def _grow(count):
    with connection.cursor() as cursor:
        cursor.execute(GROW, {"count": count, "game": GAME, "bots": BOTS})
        cursor.execute("VACUUM ANALYZE")  # As autovacuum would have, over the months.
        cursor.execute("CHECKPOINT")


def _copy_database():
    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE few TEMPLATE postgres")
    copy = connection.copy()
    copy.settings_dict["NAME"] = "few"
    return copy


def _time_all(first, sizes):
    from django.test import Client

    from arena.matches.models import Match
    from botyard.hosting.scheduler import schedule_once
    from tests.cast import finish_next

    client, deep = Client(), Match.objects.order_by("pk")[2000].pk
    paths = {
        "home": "/",
        "leaderboard": f"/ladders/{GAME}/",
        "its last page": f"/ladders/{GAME}/?page=20",
        "bot page": f"/bots/{first.bot_id}/",
        "match list": "/matches/",
        "a deep page": f"/matches/?before={deep}",
        "by ladder": f"/matches/?ladder={GAME}",
        "by a game never played": "/matches/?game=stinky-business",
        "with a fault": f"/matches/?game={GAME}&fault=on",
        "by owner, lost, deep": f"/matches/?owner=owner0&outcome=lost&before={deep}",
        "by owner and ladder, with a fault": f"/matches/?owner=owner0&ladder={GAME}&fault=on",
        "API ladder": f"/api/v1/ladders/{GAME}",
        "API matches by game and status": f"/api/v1/matches?game={GAME}&status=finished",
        "API matches by ladder": f"/api/v1/matches?ladder={GAME}",
        "API matches by submission, deep": f"/api/v1/matches?submission={first.pk}&cursor={deep}",
    }

    def fetch(path):
        from arena.caching.serving import forget_copies

        forget_copies()  # It is the render that is measured.
        response = client.get(path)
        assert response.status_code == 200, path

    def finish_a_deal():
        for _ in range(4):
            assert finish_next()

    found = {what: _time(sizes, lambda path=path: fetch(path)) for what, path in paths.items()}
    return found | {"a scheduler pass that rates and queues": _time(sizes, schedule_once, finish_a_deal)}


def _time(sizes, action, before=lambda: None):
    """For each size, the median time in milliseconds and the median number of queries."""
    times, counts = [], []

    def count(execute, *arguments):
        counts[-1] += 1
        return execute(*arguments)

    for size in sizes * REPEATS:
        connections["default"] = size
        before()
        counts.append(0)
        with size.execute_wrapper(count):
            start = time.monotonic()
            action()
            times.append(1000 * (time.monotonic() - start))
    return [(median(times[place::2]), median(counts[place::2])) for place in range(2)]
