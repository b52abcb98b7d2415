"""A class uploads within one second, as before a deadline. Each upload must count from when it came."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg

from botyard.hosting.postgres.cluster import Cluster
from tests.drills.crowd import web_server as web
from tests.drills.crowd.frame import Figure
from tests.raw_clients import answer, connect, upload_form, upload_head

TOKENS = """
from arena.accounts import tokens
from arena.accounts.models import User
print(*(tokens.issue(User.objects.create(username=f"rush{{number}}")) for number in range({})))
"""


def run(drill):
    site, owners = web.web_site(drill), 20 if drill.short else 120
    tokens = site.python(TOKENS.format(owners)).split()

    def upload(number):
        body = upload_form(f"bot{number}", 10_000)
        time.sleep(number / owners)
        with connect(site, upload_head(tokens[number], Content_Length=len(body)) + body) as client:
            sent = time.time()
            return json.load(answer(client))["id"], sent, time.time() - sent

    with ThreadPoolExecutor(owners) as pool:
        uploads = list(pool.map(upload, range(owners)))
    with psycopg.connect(**Cluster(site.data).address()) as database:
        received = dict(database.execute("SELECT id, received_at FROM submissions_submission"))
    late_by = max(received[pk].timestamp() - sent for pk, sent, _ in uploads)
    slowest = max(seconds for *_, seconds in uploads)
    yield Figure(
        f"{owners} uploads, answered within {slowest:.1f} s, were timed late by", late_by, "s", most=1
    )
