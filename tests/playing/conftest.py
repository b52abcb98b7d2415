from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client

from arena.live import playing
from arena.live.queries import find
from tests.browser import chromium_for_a_while
from tests.live.conftest import _same_luck, greedy, live_worker, runner  # noqa: F401
from tests.live.scenes import play_randomly
from tests.playing.browsers import WIDE

HURRY = "if (location.host) localStorage.setItem('live-speed', 16)"


@pytest.fixture(scope="package")
def browser():
    yield from chromium_for_a_while()


@pytest.fixture
def visit(browser, live_server, transactional_db):
    """Opens a path in a new browser, as that user or as a visitor. An error in a script fails the test."""
    contexts, errors = [], []

    def open_page(path, user=None, device=WIDE, script=""):
        contexts.append(context := browser.new_context(base_url=live_server.url, **device))
        context.on("weberror", lambda thrown: errors.append(thrown.error.stack))
        context.set_default_timeout(120_000)
        context.add_init_script(f"{HURRY}; {script}")
        if user:
            (client := Client()).force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def instant_bots(monkeypatch):
    """Random moves for the bots, made before a person's move is answered. It keeps whole games quick.

    With `leap` set, that many turns after each move are played at random for the person too.
    """
    move, bots = playing.move, SimpleNamespace(leap=0, answered=0)

    @transaction.atomic
    def move_and_answer(player, live_id, turn, chosen):
        move(player, live_id, turn, chosen)
        bots.answered += 1
        play_randomly(
            find(live_id), lambda live: live.waiting_for is not None and live.turn > turn + bots.leap
        )

    monkeypatch.setattr(playing, "move", move_and_answer)
    return bots


@pytest.fixture(autouse=True)
def _workers_stay_present(monkeypatch):
    """The tests' worker has no thread that beats for it."""
    monkeypatch.setattr("arena.live.queries.lease", lambda: timedelta(hours=1))
