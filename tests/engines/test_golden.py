"""A golden playthrough pins each rules version: stored matches and released bots depend on it.

A failure means that the change needs a new rules version. `python -m tests.engines.test_golden`
writes the playthroughs that are missing, and never replaces one.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from engines import GAMES
from engines.chance import shuffled

VERSIONS = [(slug, rules) for slug, game in GAMES.items() for rules in range(1, game.rules + 1)]


def golden_file(slug, rules):
    return Path(__file__).parent / GAMES[slug].folder.name / f"golden-rules-{rules}.txt"


def transcript(game, rules, players):
    """Every move with its events, and each seat's view now and then."""
    state = game.new(players, seed=2015, rules=rules)
    yield from (f"    {json.dumps(event.reveal())}" for event in state.opening())
    turn = 0
    while state.seat is not None:
        if turn % 100 == 20:
            yield from (f"  view {seat}: {json.dumps(state.view(seat))}" for seat in range(players))
        move = shuffled(state.legal(), turn, "golden")[0]
        options = sha256(json.dumps([state.legal(), state.passive()]).encode()).hexdigest()[:6]
        yield f"{turn}. seat {state.seat}: {move} (1 of {len(state.legal())}, {options})"
        yield from (f"    {json.dumps(event.reveal())}" for event in state.apply(move))
        turn += 1
    yield str(state.result())


def playthrough(slug, rules):
    """The smallest table in full, and a digest of the same for each larger one."""
    game = GAMES[slug]
    smallest, *larger = ("\n".join(transcript(game, rules, players)) for players in game.players)
    digests = [
        f"{players} players: {sha256(text.encode()).hexdigest()}"
        for players, text in zip(game.players[1:], larger, strict=True)
    ]
    return "\n".join(
        [f"{game.title}, rules {rules}, components {game.components.hash}", smallest, *digests, ""]
    )


@pytest.mark.parametrize(("slug", "rules"), VERSIONS)
def test_the_golden_playthrough_is_unchanged(slug, rules):
    assert playthrough(slug, rules).splitlines() == golden_file(slug, rules).read_text().splitlines()


if __name__ == "__main__":
    for version in VERSIONS:
        if not golden_file(*version).exists():
            golden_file(*version).write_text(playthrough(*version))
