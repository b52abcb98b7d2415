"""The default broker: kombu's pgmq transport, on the site's own database."""

import time
from queue import Empty
from typing import Any

import psycopg
from kombu.transport import pgmq
from pgmq import PGMQueue
from psycopg_pool import ConnectionPool

from botyard.hosting.database import connection_parameters

BUSY_POLL_SECONDS = 0.02
IDLE_POLL_SECONDS = 0.5
IDLE_AFTER_SECONDS = 5.0
PATIENCE_SECONDS = 3.0


class Channel(pgmq.Channel):
    """Marks a task as done even when the database is down. Its message is sent again, which is harmless.

    Otherwise the worker would count itself as busy for ever, and would never poll or reconnect.
    """

    def basic_ack(self, delivery_tag: Any, multiple: bool = False) -> None:
        try:
            super().basic_ack(delivery_tag, multiple)  # type: ignore[no-untyped-call]
        except psycopg.Error:
            self.qos.ack(delivery_tag)

    def basic_reject(self, delivery_tag: Any, requeue: bool = False) -> None:
        try:
            super().basic_reject(delivery_tag, requeue)  # type: ignore[no-untyped-call]
        except psycopg.Error:
            self.qos.ack(delivery_tag)


class Transport(pgmq.Transport):
    Channel = Channel
    _last_message = -IDLE_AFTER_SECONDS

    def _create_pgmq_client(self) -> PGMQueue:
        """Connect as Django does. Left alone, pgmq loses `sslmode`, sockets and passwords with spaces."""
        # The pool's own retry delays grow to minutes, so it gives up early and lets Celery retry.
        pool = ConnectionPool(
            kwargs=connection_parameters(),
            min_size=1,
            max_size=2,
            timeout=PATIENCE_SECONDS,
            reconnect_timeout=PATIENCE_SECONDS,
            open=True,
        )
        client = PGMQueue(pool=pool, init_extension=False)
        client._own_pool = True  # Closing the client then closes the pool.
        return client

    def drain_events(self, connection: Any, timeout: float | None = None, **kwargs: Any) -> None:
        """Poll once.

        Celery acknowledges finished tasks only between calls, and can take no new task until it has. Polling
        for the whole timeout would leave a worker idle for up to two seconds after each task.
        """
        assert self.cycle is not None
        try:
            self.cycle.get(self._deliver)
        except Empty:
            idle = time.monotonic() - self._last_message > IDLE_AFTER_SECONDS
            time.sleep(IDLE_POLL_SECONDS if idle else BUSY_POLL_SECONDS)
            raise TimeoutError from None
        self._last_message = time.monotonic()
