"""Each game's rules.md lists every view field, event and move that its engine makes, and no other.

The view: the first column has paths such as `players[].hand`. The keys of a map by name are written
`*`, as in `market.*.price`. A last `.*` needs no row if the map's own row says "by fuel", "by colour"
or the like. Fields that only `reveal()` has may be listed, but need not be.

Events: the first column has the type, and the second all of its fields but `type`.

Moves: the first column has patterns. An upper-case word stands for one word, and `CARD...` for one or more.

A cell may hold several names, each in backticks. Rare things are reached by the probes' POLICIES.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import product
from random import Random

import pytest

from engines import GAMES
from tests.engines.playouts import policies

SECTIONS = ["How to play", "Rulings", "Exact rules", "The view", "Events", "Moves", "Components"]
MOST_SEEDS = 25

pytestmark = pytest.mark.parametrize("slug", GAMES)


def page(slug):
    return (GAMES[slug].folder / "rules.md").read_text(encoding="utf-8")


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)


def rows(slug, section):
    """The section's table rows that start with a name in backticks: (name, the other cells)."""
    text = page(slug).partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    table = [re.split(r"(?<!\\)\|", line)[1:] for line in text.splitlines() if re.match(r"\| *`", line)]
    return [(name, rest) for first, *rest in table for name in quoted(first)]


def as_regex(pattern):
    words = re.sub(r"[A-Z][A-Z0-9_]*", "[a-z0-9]+", pattern)
    return re.compile(words.replace("+...", "+( [a-z0-9]+)*"))


class Survey:
    """What a game's page lists, beside what its engine was seen to make."""

    def __init__(self, slug):
        fields = {path: " ".join(cells) for path, cells in rows(slug, "The view")}
        self.listed_fields = set(fields)
        self.maps = {path.rpartition(".*")[0] for path in fields if ".*" in path}
        self.maps |= {path.partition(".*")[0] for path in fields if ".*" in path}
        self.maps |= {
            path
            for path, meaning in fields.items()
            if re.search(r"\b[Bb]y [a-z`]", meaning)
            and not any(re.match(rf"{re.escape(path)}(\[\])*\.\w", other) for other in fields)
        }
        self.listed_events = defaultdict(set)
        for kind, cells in rows(slug, "Events"):
            self.listed_events[kind] |= set(quoted(cells[0]))
        self.patterns = {pattern: as_regex(pattern) for pattern, _ in rows(slug, "Moves")}
        self.fields, self.revealed_fields, self.moves = set(), set(), set()
        self.events = defaultdict(set)

    def walk(self, value, path, found):
        if type(value) is list:
            for item in value:
                if type(item) in (list, dict):
                    self.walk(item, f"{path}[]", found)
            return
        by_name = path in self.maps or path.rstrip("[]") in self.maps
        for key, item in value.items():
            field = f"{path}.{key}" if path else key
            if by_name and field not in self.listed_fields:
                field = f"{path}.*"
            found.add(field)
            if type(item) in (list, dict):
                self.walk(item, field, found)

    def watch(self, state, policy, rng):
        events = list(state.opening())
        while state.seat is not None:
            self.walk(state.view(state.seat), "", self.fields)
            self.moves.update(state.legal())
            events += state.apply(policy(state, rng))
        self.walk(state.view(0), "", self.fields)
        self.walk(state.reveal(), "", self.revealed_fields)
        for event in events:
            self.events[event.type] |= event.reveal().keys() - {"type"}

    def unseen_fields(self):
        seen = self.fields | self.revealed_fields
        return {path for path in self.listed_fields if path.rstrip("[]") not in seen}

    def unseen_patterns(self):
        return {name for name, regex in self.patterns.items() if not any(map(regex.fullmatch, self.moves))}

    def all_seen(self):
        events = all(
            kind in self.events and self.events[kind] >= fields for kind, fields in self.listed_events.items()
        )
        return events and not self.unseen_fields() and not self.unseen_patterns()


@cache
def survey(slug):
    """Plays each policy at the smallest and the largest table, and on until all that is listed was seen."""
    game, found = GAMES[slug], Survey(slug)
    for seed in range(MOST_SEEDS):
        tables = game.players if seed else (game.players[0], game.players[-1])
        for players, policy in product(tables, policies(slug).values()):
            if seed and found.all_seen():
                return found
            found.watch(game.new(players, seed), policy, Random(seed))
    return found


def test_the_page_has_the_usual_sections_and_leaves_the_title_to_the_site(slug):
    prose = re.sub(r"(?ms)^```.*?^```", "", page(slug))
    assert re.findall(r"(?m)^##? .*", prose) == [f"## {section}" for section in SECTIONS]


def test_every_field_of_the_view_is_listed(slug):
    found = survey(slug)
    listed = {path.rstrip("[]") for path in found.listed_fields}
    assert {path for path in found.fields - listed if not path.endswith(".*")} == set()


def test_every_listed_field_is_in_some_view(slug):
    assert survey(slug).unseen_fields() == set()


def test_the_listed_events_and_their_fields_are_those_that_happen(slug):
    assert dict(survey(slug).listed_events) == dict(survey(slug).events)


def test_every_move_fits_a_listed_pattern(slug):
    regexes = survey(slug).patterns.values()
    assert {move for move in survey(slug).moves if not any(r.fullmatch(move) for r in regexes)} == set()


def test_every_listed_pattern_fits_some_move(slug):
    assert survey(slug).unseen_patterns() == set()
