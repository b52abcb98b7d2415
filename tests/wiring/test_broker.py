import pytest
from kombu import Connection


@pytest.mark.parametrize("settle", ["ack", "reject"])
def test_a_task_that_ends_during_an_outage_frees_its_place(settle, db):
    with Connection("pgmq://site", transport="botyard.broker:Transport") as broker:
        queue = broker.SimpleQueue(f"outage_{settle}")
        queue.channel.basic_qos(prefetch_count=1)
        queue.put("wake up")
        message = queue.get_nowait()
        assert not queue.channel.qos.can_consume()

        queue.channel.pgmq.pool.close()
        getattr(message, settle)()
        assert queue.channel.qos.can_consume()
