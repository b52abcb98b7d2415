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


def test_rules_keep_markup_as_text_and_align_columns_without_inline_style():
    rules = render_rules("## A\n<b>\n\n## A\n| x |\n|--:|\n| 1 |")
    assert "&lt;b&gt;" in rules.html
    assert '<td class="align-right">' in rules.html
    assert len({heading.anchor for heading in rules.contents}) == 2


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_download_can_be_uploaded_as_it_is(client, language):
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
