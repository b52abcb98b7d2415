"""Pages served from copies. These tests commit, since nothing is kept from inside a transaction."""

import gzip
import re
from datetime import timedelta

import psycopg
import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from arena.accounts import tokens
from arena.accounts.models import User
from arena.caching import serving
from arena.caching.shelf import PLACE_BYTES
from arena.ladders.entries import enter
from arena.ladders.models import Ladder
from arena.ladders.scheduling import advance_ladders
from arena.submissions.models import Bot, Submission
from arena.web.views import tournaments
from tests.cast import ready
from tests.stack import wait_for
from tests.tournaments import event
from tests.web.playing import SECRET, contest

pytestmark = pytest.mark.django_db(transaction=True)

CUP, GZIP = "/ladders/cup/", {"Accept-Encoding": "gzip"}


@pytest.fixture(scope="module", autouse=True)
def _no_autovacuum(django_db_setup):
    """Its writes would outdate a copy at any moment."""
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as database:
        database.execute("ALTER SYSTEM SET autovacuum = off")
        database.execute("SELECT pg_reload_conf()")
        workers = "SELECT FROM pg_stat_activity WHERE starts_with(backend_type, 'autovacuum')"
        wait_for(lambda: not database.execute(workers).rowcount, "autovacuum to end")
        yield
        database.execute("ALTER SYSTEM RESET autovacuum")
        database.execute("SELECT pg_reload_conf()")


@pytest.fixture
def bots(owner, rival):
    ladder, bots = contest(), [ready(owner, "mine"), ready(rival, "theirs")]
    for submission in bots:
        enter(ladder, submission.bot)
    advance_ladders()
    return bots


def logged_in(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    return client


def token_in(response):
    return re.search(r'csrfmiddlewaretoken" value="(\w+)', response.text)[1]


def crowd(path, monkeypatch):
    """Makes the page rest for a minute, as a crowded one does for a moment."""
    monkeypatch.setattr(serving, "FREE_RENDERS", 0)
    monkeypatch.setattr(serving, "REST_SECONDS", 60)
    serving.forget_copies()
    return Client().get(path)


def test_a_repeat_view_takes_one_query_and_no_template(bots, owner, django_assert_num_queries):
    cup, pk = event.hold(bots).pk, bots[0].pk
    pages = ["/", "/ladders/", CUP, f"/tournaments/{cup}/", f"/submissions/{pk}/"]
    routes = ["ladders/cup", f"tournaments/{cup}", f"tournaments/{cup}/rounds/1", f"submissions/{pk}"]
    for client in (Client(), logged_in(owner)):
        for path in pages + [f"/api/v1/{route}" for route in routes]:
            client.get(path)  # This may set the CSRF cookie.
            first = client.get(path)
            with django_assert_num_queries(3):
                again, packed = client.get(path), client.get(path, headers=GZIP)
                unchanged = client.get(path, headers={"If-None-Match": first["ETag"]})
            assert again.content == gzip.decompress(packed.content) == first.content, path
            assert (again.templates, unchanged.status_code, unchanged.content) == ([], 304, b"")
            for response in (again, packed, unchanged):
                assert "private" in response["Cache-Control"]
                assert {"Cookie", "Authorization", "Accept-Encoding"} <= set(response["Vary"].split(", "))


def test_a_connection_that_ended_between_requests_is_replaced_unnoticed(bots, owner):
    for client in (Client(), logged_in(owner)):
        client.get(CUP)
        with psycopg.connect(**connection.get_connection_params()) as other:
            other.execute("SELECT pg_terminate_backend(%s, 5000)", [connection.connection.info.backend_pid])
        connection.health_check_done = False  # As at the start of a real request.
        assert client.get(CUP).status_code == 200


def test_nobody_is_served_anothers_page(bots, owner, rival, staff):
    people = [(logged_in(user), user) for user in (staff, owner, rival)] + [(Client(), None)]
    marks = {owner: [str(bots[0].bot_id)], rival: [str(bots[1].bot_id)]}
    etags, csrf = {}, {}
    for client, user in people * 3:
        others = ", ".join(etag for who, etag in etags.items() if who != user)
        response = client.get(CUP, headers={"If-None-Match": others})
        text, etags[user] = response.text, response["ETag"]
        assert re.findall(r'href="/owners/(\w+)/"[^>]*>My bots', text) == ([user.username] if user else [])
        assert ("My bots" in text, "For staff" in text) == (bool(user), user == staff)
        polled = gzip.decompress(client.get(CUP, headers={"X-Refresh": "1", **GZIP}).content).decode()
        for page in (text, polled):
            assert re.findall(r'id="bot-(\d+)" class="own', page) == marks.get(user, [])
            assert "<!--" not in page
        assert "csrfmiddlewaretoken" not in polled
        assert not [token for who, token in csrf.items() if who != user and token in text]
        if user in marks:
            csrf[user] = token_in(response)
    assert people[1][0].post(f"{CUP}withdraw/", {"csrfmiddlewaretoken": csrf[rival]}).status_code == 403


def test_a_log_reaches_only_its_owner_and_not_a_revoked_token(bots, owner, rival):
    Submission.objects.update(log=SECRET)
    page, route = f"/submissions/{bots[0].pk}/", f"/api/v1/submissions/{bots[0].pk}"
    mine, theirs = ({"Authorization": f"Bearer {tokens.issue(user)}"} for user in (owner, rival))
    readers = [(logged_in(owner), mine), (logged_in(rival), theirs), (Client(), {})]
    for client, headers in readers * 2:
        for path in (page, route):
            assert (SECRET in client.get(path, headers=headers).text) == (headers is mine)
    owner.tokens.all().delete()
    assert Client().get(route, headers=mine).status_code == 401


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.all().delete(),
        lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
        lambda: User.objects.update(is_active=False),
        lambda: User.objects.update(password="changed"),
        lambda: User.objects.update(is_staff=False),
    ],
)
def test_a_session_or_a_right_that_has_ended_is_gone_from_the_next_page(staff, monkeypatch, end):
    contest()
    client = logged_in(staff)
    crowd(CUP, monkeypatch)
    assert all("For staff" in client.get(CUP).text for _ in range(2))
    end()
    assert "For staff" not in client.get(CUP).text


def test_an_action_shows_at_once_on_a_crowded_page_and_its_message_only_once(bots, owner, monkeypatch):
    client, row = logged_in(owner), f'id="bot-{bots[0].bot_id}"'
    assert row in crowd(CUP, monkeypatch).text
    form = {"bot": bots[0].bot_id, "csrfmiddlewaretoken": token_in(client.get(CUP))}
    client.get(CUP)
    client.post(f"{CUP}withdraw/", form)
    assert "is withdrawn" not in client.get(CUP, headers={"X-Refresh": "1"}).text
    pages = [reader.get(CUP).text for reader in (client, client, Client())]
    assert [("is withdrawn" in page, row in page) for page in pages] == [(True, False)] + [(False, False)] * 2


def test_a_call_with_a_token_shows_at_once_without_one(bots, owner, monkeypatch):
    assert len(crowd("/api/v1/ladders/cup", monkeypatch).json()["standings"]) == 2
    headers = {"Authorization": f"Bearer {tokens.issue(owner)}"}
    Client().delete(f"/api/v1/ladders/cup/entries/{bots[0].bot_id}", headers=headers)
    assert len(Client().get("/api/v1/ladders/cup").json()["standings"]) == 1


def test_any_write_shows_at_once_until_a_page_is_crowded_and_then_after_a_rest(owner, monkeypatch):
    ladder, client, now = contest(), logged_in(owner), [1000.0]
    monkeypatch.setattr("arena.caching.versions.time", type("Clock", (), {"monotonic": lambda: now[0]}))

    def shows(words, after):
        now[0] += after
        Ladder.objects.filter(pk=ladder.pk).update(description=words)
        return words in client.get(CUP).text

    assert [shows(f"change {n}", 0.01) for n in range(7)] == [True] * 5 + [False] * 2
    assert shows("the last change", serving.REST_SECONDS)


def test_writes_that_concern_other_pages_cost_one_render_in_a_rest(owner, monkeypatch):
    contest()
    monkeypatch.setattr(serving, "REST_SECONDS", 60)
    rendered = []
    for number in range(4):
        User.objects.create(username=f"newcomer{number}")
        rendered.append(bool(Client().get(CUP).templates))
    assert rendered == [True, True, False, False]


def test_a_web_process_uses_what_another_rendered_until_a_user_acts(bots, owner, monkeypatch):
    rendered = crowd(CUP, monkeypatch)
    serving.copies.clear()  # Another process has copies of its own, and the same shelf.
    again = Client().get(CUP)
    assert (again.content, again.templates) == (rendered.content, [])

    with connection.cursor() as cursor:
        cursor.execute("SELECT nextval('caching_edits')")
    Bot.objects.filter(name="mine").update(name="renamed")
    serving.copies.clear()
    assert "renamed" in Client().get(CUP).text


def test_a_page_that_has_outgrown_the_shelf_still_rests(owner, monkeypatch):
    ladder, now = contest(), [1000.0]
    monkeypatch.setattr("arena.caching.versions.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    Client().get(CUP)
    rendered = []
    for number in range(8):
        now[0] = 2000 + number / 100
        Ladder.objects.filter(pk=ladder.pk).update(description=f"{now[0]}" + "x" * PLACE_BYTES)
        rendered.append(bool(Client().get(CUP).templates))
    assert rendered == [True] * 5 + [False] * 3


def test_paced_polls_share_one_render_in_each_tick(monkeypatch):
    ladder, now = contest(), [3500.1]
    clock = type("Clock", (), {"monotonic": lambda: now[0], "time": lambda: now[0]})
    for module in ("versions", "serving", "responses"):
        monkeypatch.setattr(f"arena.caching.{module}.time", clock)
    answers = []
    for now[0] in (3500.1, 3500.7, 3502.9, 3503.9, 3504.1):
        Ladder.objects.filter(pk=ladder.pk).update(description=f"at {now[0]}")
        response = Client().get(CUP, headers={"X-Refresh": "paced"})
        answers.append((f"at {now[0]}" in response.text, response["X-Refresh-After"]))
    assert answers == [(True, "3.900"), (False, "3.300"), (False, "1.100"), (True, "0.100"), (True, "3.900")]


def test_a_crowd_gets_one_body_and_each_reader_is_told_whose_marks_to_keep(bots, owner, rival):
    readers = [Client(), logged_in(owner), logged_in(rival)]
    answers = [reader.get(CUP, headers={"X-Refresh": "paced", **GZIP}) for reader in readers]
    assert [answer["X-Owners"] for answer in answers] == ["", str(owner.pk), str(rival.pk)]
    assert len({answer.content for answer in answers}) == 1
    assert len({answer["ETag"] for answer in answers}) == 3


def test_a_page_with_a_secret_is_not_compressed_beside_text_from_its_address(bots, owner):
    assert "Content-Encoding" not in logged_in(owner).get(f"{CUP}?q=guess", headers=GZIP)
    assert Client().get(f"{CUP}?q=guess", headers=GZIP)["Content-Encoding"] == "gzip"


def test_readers_share_one_compressed_block_and_each_unpacks_their_own_page(bots, owner, rival, staff):
    readers = [Client(), logged_in(staff), logged_in(owner), logged_in(rival)]
    for reader in readers:
        reader.get(CUP)  # It gets its CSRF cookie.
    pages = [reader.get(CUP).content for reader in readers]
    packed = [reader.get(CUP, headers=GZIP).content for reader in readers]
    assert list(map(gzip.decompress, packed)) == pages
    unmarked_block = packed[0].split(b"\0\0\xff\xff")[1]  # Those bytes end each piece.
    assert [unmarked_block in each for each in packed] == [True, True, False, False]


def test_a_readers_own_copy_is_padded_at_random_when_it_is_compressed(bots, owner):
    client, lengths = logged_in(owner), set()
    client.get(CUP)
    for _ in range(8):
        packed = client.get(CUP, headers=GZIP).content
        lengths.add(packed.index(b"\0", 10))  # The file's name follows a header of 10 bytes.
        assert b"</html>" in gzip.decompress(packed)
    assert len(lengths) > 1


def test_a_large_tournament_is_paged_and_searched(client, monkeypatch):
    monkeypatch.setattr(tournaments, "PAGE_SIZE", 4)
    monkeypatch.setattr(tournaments, "TABLES_A_PAGE", 2)
    url = event.hold(event.field(6)).get_absolute_url()

    def shown(**query):
        text = client.get(url, query).text
        return "".join(re.findall(r"<td><b>(\d+)", text)), "".join(re.findall(r">Table (\d+)<", text))

    assert [shown(), shown(page=2), shown(tables=2)] == [("1234", "12"), ("56", "12"), ("1234", "3")]
    assert [len(part) for part in shown(q="OWNER5")] == [1, 1]
    assert shown(q="nobody") == ("", "")


def test_a_refreshed_tournament_marks_the_readers_own_bot_and_no_other(page, live_server):
    field = event.field(4)
    url, session = event.hold(field).get_absolute_url(), logged_in(field[0].owner).session.session_key
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.clock.install()
    page.goto(live_server.url + url)
    Bot.objects.filter(pk=field[0].bot_id).update(name="renamed")
    page.clock.run_for(4200)
    for marked in ("#standings .own", "#rounds .own"):
        expect(page.locator(marked)).to_contain_text("renamed")  # It fails if several are marked.


def test_a_refresh_keeps_the_readers_place_and_a_hidden_tab_asks_nothing(page, live_server, monkeypatch):
    monkeypatch.setattr(tournaments, "PAGE_SIZE", 4)
    url, polls = event.hold(event.field(6)).get_absolute_url(), []
    page.on("request", lambda request: "x-refresh" in request.headers and polls.append(request))
    page.clock.install()
    page.goto(live_server.url + url)
    page.get_by_role("searchbox").fill("half typed")
    page.evaluate("document.activeElement.blur(); scrollTo(0, 200)")

    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    polls.clear()
    Bot.objects.filter(name="b1").update(name="renamed")
    page.clock.run_for(60_000)
    assert not polls
    page.evaluate("delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#standings")).to_contain_text("renamed")
    expect(page.get_by_role("searchbox")).to_have_value("half typed")
    assert page.evaluate("scrollY") == 200
    with page.expect_response(lambda response: response.status == 304):
        page.clock.run_for(4200)
