"""What the site's tests share: rated matches without a worker, and the list of pages."""

from datetime import timedelta

from django.utils import timezone

from arena.ladders.configuration import create_ladder
from arena.ladders.scheduling import advance_ladders
from tests.cast import GAME, finish_next

HOSTILE = "<img src=x onerror=alert(1)>\"'</script>"
SECRET = "private-words"


def play(count, **options):
    """Finishes and rates so many of the matches that the ladders ask for."""
    matches = []
    while len(matches) < count:
        if not (match := finish_next(**options)):
            advance_ladders()
            match = finish_next(**options)
        assert match, "the ladders are resting"
        matches.append(match)
    advance_ladders()
    return matches


def contest(slug="cup", title="Cup", **fields):
    fields = {"closes_at": timezone.now() + timedelta(days=1), "house_matches": 0} | fields
    return create_ladder(GAME, slug, title, **fields)


def public_pages(league):
    return [
        "/",
        "/games/",
        f"/games/{GAME}/",
        "/play/",
        f"/games/{GAME}/play/",
        "/languages/",
        "/submit/",
        "/ladders/",
        f"/ladders/{GAME}/",
        "/matches/",
        f"/matches/?owner=owner&ladder={GAME}",
        f"/matches/{league.match.pk}/",
        f"/bots/{league.mine.bot_id}/",
        f"/submissions/{league.mine.pk}/",
        f"/submissions/{league.rejected.pk}/",
        "/owners/owner/",
    ]


STAFF_PAGES = ["/new-ladder/", f"/ladders/{GAME}/settings/", f"/ladders/{GAME}/void/"]
