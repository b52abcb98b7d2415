"""The OpenAPI document, the page made from it, and the manual's table of routes."""

import re

from playwright.sync_api import expect

from arena.accounts import tokens
from botyard.project.middleware.content_security import POLICY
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
    policy = page.goto(f"{live_server.url}/api/v1/").headers["content-security-policy"]
    assert policy == f"{POLICY}; img-src 'self' data:"
    assert call("get", "openapi.json")["Content-Security-Policy"] == POLICY
    expect(page.locator(".opblock")).to_have_count(len(operations()))

    page.get_by_role("button", name="Authorize").click()
    page.get_by_label("auth-bearer-value").fill(tokens.issue(owner))
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close").click()

    def opened(operation):
        route = page.locator(f"[id$=-{operation}]")
        route.locator(".opblock-summary-method").click()
        return route

    def tried(operation, file=None, **inputs):
        route = opened(operation)
        route.get_by_role("button", name="Try it out").click()
        for name, value in inputs.items():
            route.get_by_placeholder(name, exact=True).fill(value)
        if file:
            route.locator("[type=file]").set_input_files(file)
        route.get_by_role("button", name="Execute").click()
        return route.locator(".live-responses-table")

    (tmp_path / "main.py").write_text("pass")
    upload = tried("create_submission", game=GAME, name="<b>tried</b>", file=tmp_path / "main.py")
    expect(upload).to_contain_text('"bot": "<b>tried</b>"')
    expect(tried("list_bots", owner="nobody")).to_contain_text('"items": []')
    expect(tried("retire_bot", id=str(owner.bots.get().pk))).to_contain_text('"retired": true')
    expect(opened("get_match")).to_contain_text('"fault": {')

    assert (page.evaluate(SIDEWAYS), axe_findings(page)) == (0, [])
    assert all(url.startswith((live_server.url, "data:")) for url in asked)
