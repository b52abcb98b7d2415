"""Rehearses a contest on the real stack: every owner uploads over HTTP in the last minute.

It goes from the organiser's form to the downloaded standings and sources, and prints how long each part
took. Exits with status 1 if any upload was lost, or if the wrong one played.
"""

import argparse
import csv
import io
import json
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple
from zipfile import ZipFile

from tests.runner.scripted import source
from tests.stack import PATIENCE_SECONDS, Stack

GAME, SLUG = "kyoto-protocol", "contest"
LAST_MINUTE, RUSH, MARGIN = 60, 5, 2
"""Seconds. A quarter of the owners upload in the rush, which ends this margin before the deadline."""
CSRF, BOUNDARY = "x" * 32, "drill-boundary"

# As on a site that has been up for a while, the default ladders' house bots have settled.
PREPARE = """
import json
from django.conf import settings
from django.test import Client
from arena.accounts import tokens
from arena.accounts.models import User
from arena.ladders.models import Ladder

Ladder.objects.update(house_matches=0)
people = []
for name in {names!r}:
    user, browser = User.objects.create(username=name, is_staff=name == "teacher"), Client()
    browser.force_login(user)
    session = f"{{settings.SESSION_COOKIE_NAME}}={{browser.session.session_key}}"
    people.append([name, tokens.issue(user), f"{{session}}; {{settings.CSRF_COOKIE_NAME}}={csrf}"])
print(json.dumps(people))
"""


class Person(NamedTuple):
    name: str
    token: str
    cookies: str


class Upload(NamedTuple):
    second: float
    """When it is sent, counted from the deadline."""
    owner: Person
    kind: str
    text: str
    by_form: bool


class NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments):
        return None


def ask(site, person, path, fields=None, file=None):
    """The status and the body. With `fields` it is a POST, as the API's clients or a browser make it."""
    headers = {"Cookie": person.cookies, "X-CSRFToken": CSRF}
    if path.startswith("/api/"):
        headers = {"Authorization": f"Bearer {person.token}"}
    body = None
    if fields:
        parts = {f'name="{name}"': value for name, value in fields.items()}
        parts |= {'name="file"; filename="main.py"': file} if file else {}
        body = "".join(
            f"--{BOUNDARY}\r\nContent-Disposition: form-data; {name}\r\n\r\n{value}\r\n"
            for name, value in parts.items()
        )
        body = f"{body}--{BOUNDARY}--\r\n".encode()
        headers["Content-Type"] = f"multipart/form-data; boundary={BOUNDARY}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), NoRedirects)
    request = urllib.request.Request(site.url + path, body, headers)
    try:
        with opener.open(request, timeout=PATIENCE_SECONDS) as response:
            return response.status, response.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


def plan(owners, rng):
    """All the uploads in order of time, and the text that should play the finals for each owner."""
    uploads, finalists = [], {}

    def add(second, owner, kind, **statements):
        text = f"# {owner.name}, {kind}\n{source(**statements)}"
        uploads.append(Upload(second, owner, kind, text, by_form=rng.random() < 0.5))
        return text

    for number, owner in enumerate(owners):
        second = -MARGIN - rng.uniform(0, RUSH if number % 4 == 0 else LAST_MINUTE / 2)
        earlier = -LAST_MINUTE + rng.uniform(0, LAST_MINUTE / 3)
        if number % 10 == 1:
            add(earlier, owner, "replaced")
        elif number % 10 == 2:
            add(second, owner, "broken", start="sys.exit(1)")
        elif number % 10 == 3:
            add(rng.uniform(0.1, 3), owner, rng.choice(["late", "late, for no ladder"]))
        finalists[owner.name] = add(earlier if number % 10 == 2 else second, owner, "final")
    return sorted(uploads), finalists


def send(site, upload, deadline):
    """Whether it was taken, and the seconds that the answer took."""
    time.sleep(max(0, deadline + upload.second - time.time()))
    fields = {"game": GAME, "name": "entry"} | ({} if "no ladder" in upload.kind else {"ladder": SLUG})
    path, began = "/submit/" if upload.by_form else "/api/v1/submissions", time.time()
    status, body = ask(site, upload.owner, path, fields, upload.text)
    assert status < 500, body
    return status in (201, 302), time.time() - began


def wait_until(site, teacher, *phases):
    while json.loads(ask(site, teacher, f"/api/v1/ladders/{SLUG}")[1])["phase"] not in phases:
        time.sleep(2)
    return time.time()


def audit(archive, finalists, matches):
    """What is wrong with the download."""
    rows = list(csv.DictReader(archive.read("standings.csv").decode("utf-8-sig").splitlines()))
    played = Counter(int(row["matches"]) for row in rows)
    print(f"Standings: {len(rows)} bots. Matches each: {dict(played)}.")
    for name in finalists.keys() ^ {row["owner"] for row in rows}:
        yield f"{name} is wrongly in, or missing from, the standings."
    for row in rows:
        if archive.read(f"{row['folder']}/main.py").decode() != finalists.get(row["owner"]):
            yield f"The wrong upload of {row['owner']} played."
        if int(row["matches"]) < matches or int(row["faults"]):
            yield f"{row['owner']} had {row['matches']} matches and {row['faults']} faults."


def rehearse(site, options):
    """Yields whatever goes wrong."""
    names = ["teacher", *(f"owner{number:03}" for number in range(options.owners))]
    teacher, *owners = map(Person._make, json.loads(site.python(PREPARE.format(names=names, csrf=CSRF))))
    uploads, finalists = plan(owners, Random(options.seed))

    deadline = round(time.time()) + LAST_MINUTE + 5
    form = {"title": "Contest", "slug": SLUG, "game": GAME, "seats": 4, "finals_matches": options.finals}
    form |= {"start_ms": 10_000, "bank_ms": 2000, "increment_ms": 50, "memory_mib": 512}
    form |= {"owners": " ".join(finalists), "one_bot_each": "on"}
    form |= {"closes_at": f"{datetime.fromtimestamp(deadline, UTC):%Y-%m-%dT%H:%M:%S}"}
    status, page = ask(site, teacher, "/new-ladder/", form)
    assert status == 302, page.decode()

    with ThreadPoolExecutor(len(uploads)) as pool:
        answers = list(pool.map(lambda upload: send(site, upload, deadline), uploads))
    for upload, (taken, seconds) in zip(uploads, answers, strict=True):
        if taken == (upload.kind == "late"):
            verdict = "taken" if taken else "refused"
            yield f"An upload sent at {upload.second:+.1f} s was {verdict} after {seconds:.1f} s."
    waits = [seconds for _, seconds in answers]
    print(f"Uploads: {len(uploads)}, {dict(Counter(upload.kind for upload in uploads))}.")
    print(f"Answered in {median(waits):.2f} s at the median, and {max(waits):.2f} s at most.", flush=True)

    frozen = wait_until(site, teacher, "finals", "finished")
    print(f"Validated and frozen {frozen - deadline:.0f} s after the deadline.", flush=True)
    finished = wait_until(site, teacher, "finished")
    print(f"The finals took {finished - frozen:.0f} s.")

    status, download = ask(site, teacher, f"/ladders/{SLUG}/download.zip")
    print(f"Downloaded {len(download) // 1024} KiB in {time.time() - finished:.1f} s.")
    yield from audit(ZipFile(io.BytesIO(download)), finalists, options.finals)
    if "the same ratings" not in (rerated := site.run("rerate", SLUG).stdout):
        yield rerated
    if "Traceback" in site.output():
        yield "The site logged an error."


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--owners", type=int, default=120)
    parser.add_argument("--finals", type=int, default=8, help="matches for each bot (default: 8)")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Stack(Path(folder) / "data", f"--workers={options.workers}") as site,
    ):
        problems = list(rehearse(site, options))
    print("\n".join(problems) or "Every upload in time counted, and no other.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
