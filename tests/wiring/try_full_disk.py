"""A real full disk under a running site. It mounts one, so it needs root and runs only when it is named."""

import os
import subprocess
import time
from contextlib import suppress

import pytest

from arena.runner import HostFailure, Runner
from arena.sandbox import choose_confinement
from tests.runner.test_builds import entrant, needs_cpp, seat_of
from tests.stack import Stack, wait_for

FINISHED = "from arena.matches.models import *; print(Match.objects.filter(status='finished').count())"
HARM = """
from arena.matches.models import *
print(Match.objects.filter(status="failed").count(), Seat.objects.exclude(fault="").count())
"""
# Enough to need new files of write-ahead log, for lack of which Postgres stops altogether.
OUTGROW_THE_LOG = """
from django.db import connection
for _ in range(100):
    connection.cursor().execute("SELECT pg_logical_emit_message(true, 'filler', repeat('x', 4000000))")
"""


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], check=True)
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(path):
    with suppress(OSError), path.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(1 << 16))


@needs_cpp
def test_a_build_that_the_disk_cannot_hold_is_the_hosts_failure(disk):
    bot = entrant("char big[8 << 20] = {7}; int main() { return big[0]; }")
    fill(disk / "ballast")
    os.truncate(disk / "ballast", 198 << 20)  # The source fits, and the program does not.
    with Runner(disk / "bots", choose_confinement()) as runner:
        with pytest.raises(HostFailure, match="no room for a build"):
            seat_of(runner, bot)
        assert runner.trouble()
        (disk / "ballast").unlink()
        assert "status 7" in seat_of(runner, bot)["log"]


def test_a_site_says_that_its_disk_is_full_and_carries_on_when_there_is_room(disk, tmp_path):
    site = Stack(disk / "data", "--workers=1")
    site.log = tmp_path / "up.log"
    with site:
        before = wait_for(lambda: int(site.python(FINISHED)), "a match")
        fill(disk / "ballast")
        commands = [
            ("shell", "-c", OUTGROW_THE_LOG),
            ("token", "ada", "--create"),
            ("backup", disk / "a.zip"),
        ]
        for command in commands:
            fill(disk / "ballast")
            refused = site.run(*command, check=False)
            print(command[0], refused.returncode, refused.stderr)
            assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
            assert "is full" in refused.stderr or "No space left" in refused.stderr
        for path in ("/", "/api/v1/ladders", "/healthz"):
            status, text = site.get(path)
            print(path, status)
            assert status == 200 or (status == 503 and "disk is full" in text)

        (disk / "ballast").unlink()
        freed = time.monotonic()
        wait_for(lambda: site.get("/healthz")[0] == 200, "the pages")
        before = max(before, int(site.python(FINISHED)))
        wait_for(lambda: int(site.python(FINISHED)) > before, "another match")
        print(f"Playing again after {time.monotonic() - freed:.0f} s.")
        assert site.python(HARM) == "0 0"
