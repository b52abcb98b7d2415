"""Runs a site on three hosts that share only Postgres and Redis, while workers come and go. Needs root.

Each host is a network namespace with a data folder of its own. One worker has no compiler.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psycopg

from tests.drills import inside
from tests.stack import MANAGE, ROOT, Stack, redis_server, wait_for

CENTRE, GAME = "10.77.0.1", "kyoto-protocol"
SHARED = {
    "DATABASE_URL": f"postgres://botyard@{CENTRE}/postgres",
    "CELERY_BROKER_URL": f"redis://{CENTRE}:6379/0",
    "BOTYARD_LEASE_SECONDS": "6",
}
HOLD_POSTGRES = """
import pathlib, sys
from botyard.hosting.postgres.cluster import Cluster
with Cluster(pathlib.Path(sys.argv[1])).running():
    print(flush=True)
    sys.stdin.read()
"""


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True)


class Host(Stack):
    def __init__(self, folder, name, cleanup, **env):
        self.namespace = f"botyard-{os.getpid()}-{name}"
        self.prefix = ("ip", "netns", "exec", self.namespace)
        variables = [f"{key}={value}" for key, value in env.items()]
        super().__init__(folder / name, env=SHARED, command=(*self.prefix, "env", *variables, *MANAGE))
        self._cleanup = cleanup
        ip(f"netns add {self.namespace}")
        cleanup.callback(ip, f"netns delete {self.namespace}")
        self.ip("link set lo up")

    def ip(self, arguments):
        ip(f"-netns {self.namespace} {arguments}")

    def keep_running(self, *arguments):
        process = self._cleanup.enter_context(self.spawn(*arguments))
        self._cleanup.callback(process.terminate)
        return process


def wire(centre, workers):
    centre.ip("link add switch type bridge")
    centre.ip(f"address add {CENTRE}/24 dev switch")
    centre.ip("link set switch up")
    for number, host in enumerate(workers, 2):
        centre.ip(f"link add port{number} type veth peer name cable netns {host.namespace}")
        centre.ip(f"link set port{number} master switch up")
        host.ip(f"address add 10.77.0.{number}/24 dev cable")
        host.ip("link set cable up")


def serve_postgres(centre, data, cleanup):
    """Starts a Postgres that listens to the hosts. Returns an address by which we reach it, on a socket."""
    from botyard.hosting.postgres.cluster import Cluster

    data.mkdir()
    with (cluster := Cluster(data)).running(), psycopg.connect(**cluster.address(), autocommit=True) as admin:
        admin.execute(f"ALTER SYSTEM SET listen_addresses = '{CENTRE}'")
    (cluster.folder / "pg_hba.conf").write_text("local all all trust\nhost all all 10.77.0.0/24 trust\n")
    holder = subprocess.Popen(
        [*centre.prefix, sys.executable, "-c", HOLD_POSTGRES, data],
        env={**os.environ, "PYTHONPATH": f"{ROOT}:{ROOT / 'platform'}"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    cleanup.enter_context(holder).stdout.readline()
    return psycopg.conninfo.make_conninfo(**cluster.address())


def story(centre, full, plain):
    from django.db import connection

    from arena.ladders.configuration import change_ladder
    from arena.ladders.models import Ladder
    from arena.matches.models import FailedAttempt, Match
    from tests.drills import audit

    def plays_on(after, more=20):
        enough, start = audit.finished() + more, time.monotonic()
        wait_for(lambda: audit.finished() >= enough, f"matches {after}")
        print(f"ok: {more} matches in {time.monotonic() - start:.0f} s {after}", flush=True)

    def submit(username, language):
        token = centre.run("token", username, "--create").stdout.strip()
        full.run("new", GAME, username, f"--language={language}")
        full.run("submit", GAME, username, f"--site=http://{CENTRE}:8000", f"--token={token}")

    change_ladder(ladder := Ladder.objects.get(slug=GAME), rest_sigma=0, rest_matches=10**6)
    centre.keep_running("web", f"--host={CENTRE}")
    first = centre.keep_running("scheduler")
    worker = full.keep_running("worker", "--workers=1")
    for number in range(4):
        inside.upload(f"owner{number}", GAME)
    plays_on("by a worker on another host")
    centre.keep_running("scheduler")
    submit("compiled", "cpp")
    plain.keep_running("worker", "--workers=1")
    plays_on("with two schedulers and two workers", 100)

    worker.terminate()
    worker.wait()
    compiled = Match.objects.filter(languages__contains=["cpp"]).exclude(attempts=0)
    before = compiled.count()
    plays_on("after a worker has left", 60)
    assert before == compiled.count() > 0, "the worker with no compiler took a C++ match"
    assert not FailedAttempt.objects.exists(), "joining or leaving spoilt a match"
    print("ok: a worker takes only the languages it has, and leaving spoils no match")

    full.keep_running("worker", "--workers=1")
    first.send_signal(signal.SIGKILL)
    plays_on("after the active scheduler was killed", 60)
    plain.ip("link set cable down")
    plays_on("while a worker is cut off")
    time.sleep(8)
    plain.ip("link set cable up")
    plays_on("after it is back", 60)

    change_ladder(ladder, rest_matches=1)
    wait_for(audit.at_rest, "the site to come to rest")
    print(f"{audit.finished()} matches. Spoilt attempts: {audit.spoilt_attempts()}.")
    found = audit.findings()
    connection.close()
    return found


def main():
    if os.geteuid():
        sys.exit("This drill makes network namespaces, so it needs root.")
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="botyard-drill-")))
        (tools := folder / "tools").mkdir()
        if bwrap := shutil.which("bwrap"):
            (tools / "bwrap").symlink_to(bwrap)
        centre, full = Host(folder, "centre", cleanup), Host(folder, "full", cleanup)
        plain = Host(folder, "plain", cleanup, PATH=tools)
        wire(centre, [full, plain])
        address = serve_postgres(centre, folder / "database", cleanup)
        options = ("--port", "6379", "--bind", CENTRE, "--protected-mode", "no")
        cleanup.enter_context(redis_server(folder, *options, prefix=centre.prefix))

        inside.attach({"BOTYARD_DATA": str(folder / "own"), "DATABASE_URL": address})
        inside.prepare()
        from tests.drills import audit

        audit.count_finishes()
        return audit.report(story(centre, full, plain))


if __name__ == "__main__":
    sys.exit(main())
