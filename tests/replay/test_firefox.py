"""A replay of each game in Firefox, from an offline file."""

import json

import pytest

from arena.replay import offline_page
from engines import GAMES
from tests.firefox import running_firefox
from tests.replay.records import views
from tests.replay.site import WIDE
from tests.replay.test_boards import BOARDS, INSPECT, match_of

ARROW_RIGHT, HOME = "\ue014", "\ue011"
NOTE_ERRORS = """() => addEventListener("error", (event) => (document.body.dataset.error = event.message))"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as running:
        running.resize(**WIDE)
        yield running


@pytest.mark.parametrize("slug", BOARDS)
def test_firefox_steps_through_a_whole_match_and_draws_what_the_engine_has(firefox, tmp_path, slug):
    record, file = match_of(slug, GAMES[slug].players[0]), tmp_path / "match.html"
    file.write_text(offline_page(record), encoding="utf-8")
    firefox.send("Navigate", url=file.as_uri())
    firefox.wait_for(f'.replay[data-frame="0"] .board.{slug}')
    firefox.evaluate(NOTE_ERRORS)

    seen = dict(enumerate(views(record)))
    assert firefox.evaluate(INSPECT, {"views": json.dumps(seen), "fitEvery": len(seen) // 2}) == []
    firefox.wait_for(f'.replay[data-frame="{len(seen) - 1}"] .outcome')

    firefox.press(HOME)
    firefox.press(ARROW_RIGHT)
    firefox.click(".forward")
    firefox.click('option[value="1"]')
    firefox.wait_for(f'.replay[data-frame="2"][data-viewpoint="1"] .board.{slug}')
    assert firefox.evaluate("() => document.body.dataset.error ?? null") is None
