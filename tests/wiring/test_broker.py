import psycopg
import pytest
import redis
from kombu import Connection
from kombu.exceptions import OperationalError
from psycopg_pool.base import AttemptWithBackoff

from botyard.hosting import broker as broker_module
from tests.programs import needs
from tests.stack import redis_server


@pytest.mark.parametrize("settle", ["ack", "reject"])
def test_a_task_that_ends_during_an_outage_frees_its_place(settle, db):
    with Connection("pgmq://site", transport="botyard.hosting.broker:Transport") as broker:
        queue = broker.SimpleQueue(f"outage_{settle}")
        queue.channel.basic_qos(prefetch_count=1)
        queue.put("wake up")
        message = queue.get_nowait()
        assert not queue.channel.qos.can_consume()

        queue.channel.pgmq.pool.close()
        getattr(message, settle)()
        assert queue.channel.qos.can_consume()


def refuse(*arguments, **options):
    raise psycopg.OperationalError("The server is away.")


def test_the_broker_connects_as_soon_as_the_database_is_back(db, monkeypatch):
    """Left alone, the pool doubles its pause after each failure, up to minutes."""
    monkeypatch.setattr(AttemptWithBackoff, "INITIAL_DELAY", 100)  # As it is late in a long outage.
    monkeypatch.setattr(broker_module, "PATIENCE_SECONDS", 0.5)
    with Connection("pgmq://site", transport="botyard.hosting.broker:Transport") as broker:
        with monkeypatch.context() as outage:
            outage.setattr(psycopg.Connection, "connect", refuse)
            with pytest.raises(OperationalError):
                broker.ensure_connection(max_retries=0)
        broker.ensure_connection(max_retries=10, interval_start=0.1, interval_step=0)
        assert broker.connected


@needs("redis-server")
def test_a_frozen_redis_does_not_hold_its_caller_for_ever(tmp_path_factory, settings):
    """The caller is the scheduler, which would stop rating and taking back leases."""
    options = settings.CELERY_BROKER_TRANSPORT_OPTIONS
    with redis_server(tmp_path_factory.mktemp("redis")) as path:
        client = Connection(f"redis+socket://{path}", transport_options=options).default_channel.client
        client.client_pause(20_000)
        with pytest.raises(redis.TimeoutError):
            client.lpush("celery", "wake up")
