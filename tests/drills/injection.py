"""The failures that the fault drill injects into its own site. Each returns whether it found a target."""

import json
import time
from collections import defaultdict
from contextlib import suppress

import psutil
import psycopg
import redis
from django.conf import settings
from django.db import connection
from kombu.exceptions import OperationalError as BrokerError

from botyard.celery import app


class Failures:
    def __init__(self, site, redis_socket, rng):
        self._site, self._rng = site, rng
        self._redis = redis_socket and redis.Redis(unix_socket_path=str(redis_socket))

    def all(self):
        return [
            getattr(self, name)
            for name in vars(Failures)
            if name.startswith(("kill", "empty", "double", "freeze"))
        ]

    def kill_a_worker_process(self):
        return self._kill([process for process, _ in self._playing()])

    def kill_the_whole_worker(self):
        return self._playing() and self._kill([self._site.part("worker")])

    def kill_an_engine(self):
        return self._kill([programs[0] for _, programs in self._playing()])

    def kill_a_bot(self):
        return self._kill([bot for _, programs in self._playing() for bot in programs[1:]])

    def kill_a_launcher(self):
        return self._kill([programs[0].parent() for _, programs in self._playing()])

    def kill_the_live_worker(self):
        """Either the process that holds its bots, or Celery's own."""
        return self._kill(
            [each for process, _ in self._playing("--live") for each in (process, process.parent())]
        )

    def kill_a_live_bot_or_engine(self):
        return self._kill([each for _, programs in self._playing("--live") for each in programs])

    def kill_the_web_server(self):
        return self._kill([self._site.part("web")])

    def kill_the_scheduler(self):
        return self._kill([self._site.part("scheduler")])

    def kill_postgres(self):
        keeper = self._site.part("botyard.hosting.postgres.keeper")
        return self._playing() and self._kill(keeper.children() if keeper else [])

    def empty_the_broker(self):
        self._send_a_wake_up()
        if self._redis:
            held = self._redis.llen("celery") + self._redis.hlen("unacked")
            return self._redis.flushall() and held
        return self._changes("DELETE FROM pgmq.q_celery")

    def double_the_messages(self):
        self._send_a_wake_up()
        if self._redis:
            taken = [json.dumps(json.loads(entry)[0]) for entry in self._redis.hvals("unacked")]
            messages = [*taken, *self._redis.lrange("celery", 0, 100)]
            return messages and self._redis.lpush("celery", *messages)
        return self._changes(
            "INSERT INTO pgmq.q_celery (vt, message, headers)"
            " SELECT now(), message, headers FROM pgmq.q_celery LIMIT 100"
        )

    def freeze_a_worker_past_its_lease(self):
        if not (playing := self._playing()):
            return False
        process, _ = self._rng.choice(playing)
        process.suspend()
        try:
            time.sleep(settings.BOTYARD_LEASE_SECONDS + 2)
        finally:
            process.resume()
        return True

    def _send_a_wake_up(self):
        """A busy site sends so few that the broker is often empty."""
        with suppress(BrokerError, psycopg.Error):
            app.send_task("arena.matches.tasks.play_matches")

    def _playing(self, part="worker"):
        """Each worker process that is in a match, with its engine and then its bots."""
        worker, children = self._site.part(part), defaultdict(list)
        # One look at all processes: a bot is gone again before several could be taken.
        for process in sorted(psutil.process_iter(["ppid", "create_time"]), key=_age):
            children[process.info["ppid"]].append(process)

        def launchers(parent):
            for child in children[parent.pid]:
                yield from [child] if len(children[child.pid]) > 1 else launchers(child)

        processes = children[worker.pid] if worker else []
        return [(process, children[launcher.pid]) for process in processes for launcher in launchers(process)]

    def _kill(self, processes):
        if processes := [process for process in processes if process]:
            self._rng.choice(processes).kill()
        return bool(processes)

    def _changes(self, statement):
        with connection.cursor() as cursor:
            cursor.execute(statement)
            return cursor.rowcount


def _age(process):
    return process.info["create_time"] or 0, process.pid
