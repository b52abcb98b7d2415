"""The OpenAPI document, the page made from it, and the manual's table of routes."""

import re

from playwright.sync_api import expect

from arena.accounts import tokens
from tests.accessibility import axe_findings
from tests.api.calls import call, get
from tests.cast import GAME
from tests.stack import ROOT
from tests.web.test_browser import PHONE, SIDEWAYS


def operations():
    paths = get("openapi.json")["paths"]
    return [
        (method, path.removeprefix("/api/v1/"), about)
        for path in paths
        for method, about in paths[path].items()
    ]


def test_the_document_says_truly_which_routes_need_a_token(db):
    for method, route, about in operations():
        response = call(method, re.sub("{.*?}", "1", route))
        assert (response.status_code == 401) == ({} not in about.get("security", [{}])), route
        assert {"4XX", "503"} < about["responses"].keys()
        if response.streaming:
            response.getvalue()


def test_the_manual_lists_every_route(db):
    manual = (ROOT / "docs/api.md").read_text()
    listed = set(re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE) [\w{}/-]+)", manual))
    assert listed == {f"{method.upper()} {route}" for method, route, _ in operations()}


def test_the_page_tries_routes_under_the_policy_and_asks_no_other_host(page, live_server, owner, tmp_path):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size(PHONE)
    assert "default-src 'self'" in page.goto(f"{live_server.url}/api/v1/").headers["content-security-policy"]
    expect(page.locator(".api-route")).to_have_count(len(operations()))
    page.get_by_label("Token, for trying").fill(tokens.issue(owner))

    def tried(anchor, **inputs):
        route = page.locator(f"#{anchor}")
        route.locator("summary").click()
        for name, value in inputs.items():
            control = route.locator(f"[name={name}]")
            control.set_input_files(value) if name == "file" else control.fill(value)
        route.get_by_role("button", name="Send").click()
        return route.locator("pre")

    (tmp_path / "main.py").write_text("pass")
    upload = tried("create-submission", game=GAME, name="<b>tried</b>", file=tmp_path / "main.py")
    expect(upload).to_contain_text('"bot": "<b>tried</b>"')
    expect(tried("list-bots", owner="nobody")).to_contain_text('"items": []')
    expect(tried("retire-bot", id=str(owner.bots.get().pk))).to_contain_text('"retired": true')
    expect(page.locator("#get-match")).to_contain_text("seats[].fault.kind")

    assert (page.evaluate(SIDEWAYS), axe_findings(page)) == (0, [])
    assert all(url.startswith(live_server.url) for url in asked)
