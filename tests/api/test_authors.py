"""What an author scripts: games, languages, their bots and versions, and challenges."""

from django.utils import timezone

from arena.matches.models import Worker
from arena.trials.validation import validate_submissions
from engines import GAMES
from tests.api.calls import call, get, refusal, send_file
from tests.cast import GAME, finish_next, ready, upload


def ids(route, user=None):
    return [item["id"] for item in get(route, user)["items"]]


def test_a_game_comes_with_its_rulebook_and_the_components_that_its_hash_names(db):
    assert [game["slug"] for game in get("games")["items"]] == list(GAMES)
    for slug, game in GAMES.items():
        answer = get(f"games/{slug}")
        assert game.component_set(answer["component_set"]).hash == answer["components"]
        assert (answer["players"], "## Moves" in answer["rulebook"]) == (list(game.players), True)
    assert refusal(call("get", "games/chess"))[0] == 404


def test_the_workers_decide_which_languages_are_available(db):
    Worker.objects.create(name="one", languages=["python"], seen_at=timezone.now())
    (python,) = [language for language in get("languages")["items"] if language["available"]]
    assert (python["entry"], "engines" in python["packages"]) == ("main.py", True)


def test_an_author_finds_their_bots_and_versions(owner, rival):
    old, new = ready(owner, "Mine", "# 1"), upload(owner, "Mine", "# 2")
    elsewhere, theirs = ready(owner, game="industrial-waste"), ready(rival)
    assert get("me", owner) == {"username": "owner", "is_staff": False, "challenges_left": 20}
    assert ids("bots?owner=OWNER") == [elsewhere.bot_id, old.bot_id]
    assert ids(f"bots?game={GAME}") == [theirs.bot_id, old.bot_id]
    assert ids("bots?name=mine") == [old.bot_id]
    assert ids(f"submissions?bot={old.bot_id}") == [new.pk, old.pk]
    assert ids(f"submissions?owner=owner&game={GAME}&status=ready") == [old.pk]
    assert refusal(call("get", "bots?owner=%00"))[0] == 400


def test_only_its_owner_retires_a_bot_or_goes_back(owner, rival):
    old, new = ready(owner, text="# 1"), ready(owner, text="# 2")
    bot = f"bots/{old.bot_id}"
    for route in (f"{bot}/retire", f"{bot}/bring-back", f"submissions/{old.pk}/go-back"):
        assert [call("post", route, user).status_code for user in (None, rival)] == [401, 403]
    assert (get(bot)["current"], get(bot)["retired"]) == (new.pk, False)

    assert call("post", f"{bot}/retire", owner).json()["retired"] is True
    assert call("post", f"{bot}/bring-back", owner).json()["retired"] is False
    assert call("post", f"submissions/{old.pk}/go-back", owner).json()["current"] is True
    assert get(bot)["current"] == old.pk
    assert refusal(call("post", f"submissions/{upload(owner, text='# 3').pk}/go-back", owner))[0] == 400


def test_source_goes_to_its_owner_and_uploads_as_the_same_submission(owner, rival, staff):
    submission = ready(owner)
    answers = [call("get", f"submissions/{submission.pk}/source", who) for who in (None, rival, staff, owner)]
    assert [answer.status_code for answer in answers] == [401, 403, 200, 200]
    assert send_file(owner, answers[-1].content, "bot.zip").json()["id"] == submission.pk


def test_a_pending_submission_says_where_its_validation_stands(house_bots, owner):
    route = f"submissions/{upload(owner).pk}"
    validate_submissions()
    assert "no worker is running" in get(route)["progress"]
    finish_next()
    validate_submissions()
    assert (get(route)["status"], get(route)["progress"]) == ("ready", None)


def test_a_challenge_is_made_and_followed_until_the_quota_is_used(owner, rival, settings):
    settings.BOTYARD_CHALLENGES_PER_DAY = 1
    mine, theirs = ready(owner), ready(rival)
    sent = {"data": {"submission": mine.pk, "opponents": [theirs.pk]}, "content_type": "application/json"}
    assert refusal(call("post", "challenges", rival, **sent)) == (400, f"You have no submission {mine.pk}.")
    made = call("post", "challenges", owner, **sent)
    assert (made.status_code, made.json()["status"]) == (201, "playing")

    played = [finish_next().pk, finish_next().pk]
    answer = get(f"challenges/{made.json()['id']}")
    assert (answer["status"], answer["matches"]) == ("finished", played)
    assert [(each["owner"], each["matches"]) for each in answer["results"]] == [("owner", 2), ("rival", 2)]
    assert (ids("challenges", owner), ids("challenges", rival)) == ([answer["id"]], [])

    again = call("post", "challenges", owner, **sent)
    assert (refusal(again)[0], int(again["Retry-After"]) > 80_000) == (429, True)
