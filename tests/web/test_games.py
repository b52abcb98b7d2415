import html
import io
import json
import re
from random import Random

import pytest
from django.utils import timezone
from django.utils.html import escape

from arena.intake import from_upload
from arena.matches.models import Worker
from arena.web.rendering.rulebook import render_rules
from bots.starters import STARTERS
from engines import GAMES
from tests.cast import GAME
from tests.replay.games import added, example


@pytest.mark.django_db
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_rules_page_has_the_credit_the_notices_the_contents_and_a_real_message(client, game):
    page = client.get(f"/games/{game.slug}/").text
    for words in (escape(game.credit), "unofficial implementation", escape(game.house_values)):
        assert words in page
    anchors = re.findall(r'href="#([^"]+)"', page)
    assert {"how-to-play", "rulings", "the-view", "an-example-message"} <= set(anchors)
    assert [page.count(f'id="{anchor}"') for anchor in anchors] == [1] * len(anchors)

    message, reply = (
        json.loads(html.unescape(text)) for text in re.findall(r'id="example-.*?>([^<]+)', page)
    )
    assert list(game.sample(message["view"], Random(0)).legal()) == message["legal"]
    assert reply["turn"] == message["turn"]
    assert reply["move"] in message["legal"]


def test_a_rules_page_shows_a_table_from_a_match_of_that_game_if_there_is_one(client, league):
    assert client.get(f"/games/{GAME}/").context["match"].status == "finished"
    assert "data-replay" not in client.get("/games/industrial-waste/").text


def test_a_match_of_a_game_without_a_board_has_a_replay(client, league, monkeypatch):
    monkeypatch.setattr("arena.replay.assets._board_files", lambda game, suffix: [])
    match = client.get(f"/games/{GAME}/").context["match"]
    assert "data-replay" in client.get(f"/matches/{match.pk}/").text


def test_rules_keep_markup_as_text_and_align_columns_without_inline_style():
    rules = render_rules("## A\n<b>\n\n## A\n| x |\n|--:|\n| 1 |")
    assert "&lt;b&gt;" in rules.html
    assert '<td class="align-right">' in rules.html
    assert len({heading.anchor for heading in rules.contents}) == 2


@pytest.mark.parametrize(
    ("markdown", "anchors"),
    [
        ("No headings.", []),
        ("# Title\n## Play\n### Turn", ["play", "turn"]),
        ("# Play\n# Score", ["play", "score"]),
        ("### Starters\n### Правила\n### ?\n###", ["starters-0", "правила", "section"]),
    ],
)
def test_headings_of_any_shape_fit_under_the_pages_own(markdown, anchors):
    rules = render_rules(markdown)
    assert [heading.anchor for heading in rules.contents] == anchors
    assert "<h1" not in rules.html
    assert not any(heading.minor for heading in rules.contents[:1])


@pytest.mark.django_db
@pytest.mark.parametrize("files", [{}, {"rules.md": b"\r\n"}])
def test_a_game_without_written_rules_gets_a_page_from_its_description(client, tmp_path, files):
    with added("noughts", tmp_path, files):
        page = client.get("/games/noughts/").text
        assert "Three marks in a line win." in client.get("/api/v1/games/noughts").json()["rulebook"]
    for words in (
        "Get three in a row.",
        "For 2 players.",
        "in a line win.",
        "from <code>0</code>",
        "&quot;board",
    ):
        assert words in page
    assert "A game by" not in page


@pytest.mark.django_db
def test_a_game_with_no_choices_has_a_page_with_no_example(client):
    with example("oddities"):
        page = client.get("/games/oddities/").text
    assert "large and awkward view" in page
    assert "example-message" not in page


@pytest.mark.django_db
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_rules_saved_on_windows_read_the_same(client, tmp_path, encoding):
    with added("noughts", tmp_path, {"rules.md": "## Règles\r\nCafé first.\r\n".encode(encoding)}):
        assert '<h2 id="règles">Règles</h2>\n<p>Café first.</p>' in client.get("/games/noughts/").text


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_download_can_be_uploaded_as_it_is(client, db, language):
    response = client.get(f"/games/{GAME}/starters/{language}.zip")
    assert from_upload("starter.zip", io.BytesIO(response.content)).language == language


def test_a_language_that_no_worker_runs_is_shown_as_unavailable_with_what_to_install(client, db):
    Worker.objects.create(name="w", languages=["python"], confinement="landlock", seen_at=timezone.now())
    cards = dict(
        re.findall(
            r'<section class="site-card" id="(\w+)">(.*?)</section>', client.get("/languages/").text, re.S
        )
    )
    assert list(cards) == list(STARTERS)
    assert "Available" in cards["python"]
    assert "numpy" in cards["python"]
    assert "Unavailable" in cards["cpp"]
    assert "apt install g++" in cards["cpp"]
    assert "-O" in cards["cpp"]
