"""An organiser's component file is either refused by name or playable, however it was saved."""

import codecs
import json
import re
from hashlib import sha256
from random import Random

import pytest

from engines import GAMES, ComponentError, ComponentSet
from engines.components import MAX_FILE_BYTES
from tests.engines.playouts import decisions

each_game = pytest.mark.parametrize("slug", GAMES)
KYOTO = GAMES["kyoto-protocol"]
MUTATIONS = 100
ENDLESS = 20_000  # decisions; another set may rightly make a game much longer than the shipped one
STRANGERS = [-1, 0, 10**9, 2.5, True, None, "", "3", "Café {0}", [], [1], [[]], {}, {"id": 1}]


def shipped_text(game):
    return (game.folder / "components.toml").read_text(encoding="utf-8")


def places(value, path=()):
    """Every entry at every depth, as (its container, its key, the keys that lead to the container)."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key, path
            yield from places(value[key], (*path, key))


def mutate(data, rng):
    """Makes one slip or house rule. A large deck gets no more of them than a short section."""
    section = rng.choice(list(data))
    container, key, path = rng.choice([(data, section, ()), *places(data[section], (section,))])
    value, kind = container[key], rng.randrange(6)
    if kind == 0:
        del container[key]
    elif kind == 1 and isinstance(container, list):
        container.append(value)
    elif kind == 1:
        container[f"{key}x"] = container.pop(key)
    elif kind > 2 and type(value) is int:
        container[key] = rng.choice([0, 1, value - 1, value + 1, value * 2, value * 5])
    elif kind > 2 and isinstance(container, list):
        container[key] = rng.choice(container)
    else:
        container[key] = rng.choice(STRANGERS)
    return ".".join(map(str, (*path, key)))


def reversed_keys(value):
    if isinstance(value, dict):
        return {key: reversed_keys(value[key]) for key in reversed(value)}
    return [reversed_keys(item) for item in value] if isinstance(value, list) else value


def refusal(game, data):
    try:
        game.component_set(data)
    except ComponentError as error:
        return str(error)
    return None


def play_out(game, components, players, seed):
    """A random game, on which views and samples work too."""
    state = game.new(players, seed, components=components)
    for turn, _ in enumerate(decisions(state, seed)):
        assert turn < ENDLESS
        if turn % 97 == 0:
            view = state.view(state.seat)
            assert game.sample(view, Random(turn), components).view(state.seat) == view
    assert len(state.result().scores) == players


@each_game
def test_a_changed_set_is_refused_by_name_or_can_be_played(slug):
    game, refused = GAMES[slug], 0
    sections = "|".join(game.components)
    for seed in range(MUTATIONS):
        data = json.loads(json.dumps(game.components.data))
        where = mutate(data, Random(seed))
        try:
            if message := refusal(game, data):
                refused += 1
                assert re.match(rf"({sections})\b|The component set .*({sections})", message)
            else:
                for players in (game.players[0], game.players[-1]):
                    play_out(game, game.component_set(data), players, seed)
        except Exception as error:
            error.add_note(f"Mutation {seed} changed {where}.")
            raise
    assert 0 < refused < MUTATIONS


@each_game
def test_the_hash_is_that_of_the_canonical_json(slug):
    components = GAMES[slug].components
    canonical = json.dumps(components.data, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert components.hash == sha256(canonical.encode()).hexdigest()


@each_game
def test_key_order_changes_neither_the_hash_nor_the_game(slug):
    game = GAMES[slug]
    reordered = ComponentSet(reversed_keys(game.components.data), game._tables)
    assert reordered.hash == game.components.hash
    first, second = game.new(4, 1), game.new(4, 1, components=reordered)
    assert list(decisions(first, 1)) == list(decisions(second, 1))
    assert json.dumps(first.reveal()) == json.dumps(second.reveal())


@each_game
def test_how_an_editor_saved_the_file_does_not_change_the_hash(slug):
    game = GAMES[slug]
    text = "# Our club\N{RIGHT SINGLE QUOTATION MARK}s set\n" + shipped_text(game)
    files = {
        "UTF-8 with a mark": text.encode("utf-8-sig"),
        "UTF-16, little end": codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
        "UTF-16, big end": codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        "Windows-1252": text.encode("cp1252", errors="replace"),
        "CRLF": text.replace("\n", "\r\n").encode(),
        "CR": text.replace("\n", "\r").encode(),
        "pasted from a page": text.replace(" = ", "\N{NO-BREAK SPACE}= ").encode(),
        "copied with its code fence": f"```toml\n{text}```\n".encode(),
        "no last line end": text.rstrip().encode(),
    }
    for name, content in files.items():
        assert game.read_components(content).hash == game.components.hash, name


def test_a_changed_value_changes_the_hash_and_the_game():
    components = KYOTO.read_components(shipped_text(KYOTO).replace("offer = 3", "offer = 5").encode())
    assert components.hash != KYOTO.components.hash
    assert len(KYOTO.new(4, 1, components=components).view(0)["offer"]) == 5


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("cards = 25", "cards = -1", "fuels.oil.cards must be a whole number from 0 to 60, not -1."),
        ("cards = 25", 'cards = "25"', "fuels.oil.cards must be a whole number from 0 to 60, not '25'."),
        ("cards = 25", "cards = 2015-01-01", "fuels.oil.cards must be a whole number"),
        ("cards = 25", f"cards = 0x{'f' * 5000}", "a number that is too long"),
        ("cards = 25", f"cards = {'9' * 5000}", "a number that is too long"),
        ("cards = 25, ", "", "fuels.oil lacks the entry 'cards'."),
        ("cards = 25", "Cards = 25", "fuels.oil has an unknown entry 'Cards'. Did you mean 'cards'?"),
        ("[0, 2, 4]", "[2, 4]", "fuels.coal.fines must list 3 items, not 2."),
        ("[0, 2, 4]", "[0, 2.5, 4]", "fuels.coal.fines[2] must be a whole number"),
        ("cards = 25", "cards = 24", "players.3.decks needs 110 cards, but the fuels have only 109."),
        ("offer = 3", "offer 3", "not valid TOML: Expected '=' after a key in a key/value pair (at line 4"),
        ("offer = 3", f"offer = {'[' * 5000}", "nests its lists or tables too deeply"),
        ("offer = 3", "#" * MAX_FILE_BYTES, "larger than 256 KiB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_in_a_file_is_named(right, wrong, message):
    with pytest.raises(ComponentError, match=re.escape(message)):
        KYOTO.read_components(shipped_text(KYOTO).replace(right, wrong).encode())


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0", b"\xff\xfe\0", b'{"offer": 3}'])
def test_a_file_of_another_kind_is_refused(content):
    with pytest.raises(ComponentError):
        KYOTO.read_components(content)
