"""What web processes hand each other, tried with forked processes."""

import os
import signal
import time
from contextlib import contextmanager
from multiprocessing import get_context

from arena.caching import shelf as shelves
from arena.caching.shelf import PLACE_BYTES, PLACES, Shelf

KEY, SAME_PLACE, OTHER_PLACE = (bytes([first]) * 32 for first in (1, 1 + PLACES, 2))
FORK = get_context("fork")


@contextmanager
def in_another_process(shelf, work):
    """It has its turn at KEY before the block begins."""
    has_turn = FORK.Event()

    def run():
        with shelf.turn(KEY):
            has_turn.set()
            work()

    process = FORK.Process(target=run)
    process.start()
    try:
        assert has_turn.wait(30)
        yield process
    finally:
        process.kill()
        process.join()


def test_a_process_waits_for_anothers_turn_and_gets_its_value(monkeypatch):
    monkeypatch.setattr(shelves, "PATIENCE_SECONDS", 30)
    shelf = Shelf()
    with in_another_process(shelf, lambda: (time.sleep(0.2), shelf.keep(KEY, "page"))), shelf.turn(KEY):
        assert shelf.get(KEY) == "page"


def test_a_frozen_process_delays_only_its_page_and_a_killed_one_none(monkeypatch):
    shelf = Shelf()

    def wait_for_turn(key, patience):
        monkeypatch.setattr(shelves, "PATIENCE_SECONDS", patience)
        began = time.monotonic()
        with shelf.turn(key):
            return time.monotonic() - began

    with in_another_process(shelf, lambda: os.kill(os.getpid(), signal.SIGSTOP)):
        assert 0.1 <= wait_for_turn(KEY, patience=0.1) < 10
        assert wait_for_turn(OTHER_PLACE, patience=20) < 10
    assert wait_for_turn(KEY, patience=20) < 10


def test_a_key_gets_its_own_whole_value_or_nothing():
    shelf = Shelf()
    shelf.keep(OTHER_PLACE, "neighbour")
    shelf.keep(KEY, "page")
    assert [shelf.get(key) for key in (KEY, SAME_PLACE)] == ["page", None]
    shelf.keep(SAME_PLACE, bytes(PLACE_BYTES))
    assert [shelf.get(key) for key in (KEY, SAME_PLACE, OTHER_PLACE)] == ["page", None, "neighbour"]

    start = shelf._memory.find(b"page", 0)
    shelf._memory[start : start + 2] = b"ca"  # As if a process were writing another value over it.
    assert shelf.get(KEY) is None
