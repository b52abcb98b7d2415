"""What the fault drill does to its own site. Each blow returns whether it found something to hit."""

import json
import time

import psutil
import redis
from django.conf import settings
from django.db import connection


class Blows:
    def __init__(self, site, redis_socket, rng):
        self._site, self._rng = site, rng
        self._redis = redis_socket and redis.Redis(unix_socket_path=str(redis_socket))

    def all(self):
        return [
            getattr(self, name)
            for name in vars(Blows)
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

    def kill_the_scheduler(self):
        return self._kill([self._site.part("scheduler")])

    def kill_postgres(self):
        keeper = self._site.part("botyard.postgres.keeper")
        return self._playing() and self._kill(keeper.children() if keeper else [])

    def empty_the_broker(self):
        if self._redis:
            held = self._redis.llen("celery") + self._redis.hlen("unacked")
            return self._redis.flushall() and held
        return self._changes("DELETE FROM pgmq.q_celery")

    def double_the_messages(self):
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

    def _playing(self):
        """Each worker process that is in a match, with its engine and then its bots."""
        worker, playing = self._site.part("worker"), []
        for process in worker.children() if worker else []:
            for launcher in process.children(recursive=True):
                if len(programs := launcher.children()) > 1:
                    playing.append((process, sorted(programs, key=psutil.Process.create_time)))
        return playing

    def _kill(self, processes):
        if processes := [process for process in processes if process]:
            self._rng.choice(processes).kill()
        return bool(processes)

    def _changes(self, statement):
        with connection.cursor() as cursor:
            cursor.execute(statement)
            return cursor.rowcount
