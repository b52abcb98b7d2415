"""Released house bots are stored in sites and copied by authors, and the experts import engine modules."""

import json

import pytest

from arena.runner import Runner
from arena.sandbox import choose_confinement
from tests.releases.house_matches import HOUSE, play

MATCHES = [
    pytest.param(file.parent, match, id=f"{file.parent.name}-{match['game']}-{len(match['bots'])}")
    for file in sorted(HOUSE.glob("*/matches.jsonl"))
    for match in map(json.loads, file.read_text().splitlines())
]


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with Runner(tmp_path_factory.mktemp("builds"), choose_confinement()) as runner:
        yield runner


def test_every_stored_release_has_its_house_bots():
    stored = {site.parent.name for site in HOUSE.parent.glob("*/site.zip")}
    assert {file.parent.name for file in HOUSE.glob("*/matches.jsonl")} == stored


@pytest.mark.parametrize(("folder", "match"), MATCHES)
def test_released_house_bots_play_the_moves_that_they_played(runner, folder, match):
    record = play(runner, folder, match)
    assert [seat["log"] for seat in record["seats"] if seat["fault"]] == []
    assert [move["move"] for move in record["moves"]] == match["moves"]
