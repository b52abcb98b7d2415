"""Fixtures that drive the system's Chromium."""

import os
import shutil

import pytest

from tests import fonts
from tests.stack import PATIENCE_SECONDS

# The headless shell draws pages with the same engine, without building a browser window around each.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
]


def launch(playwright):
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        pytest.skip("needs chromium, not found on PATH")
    fonts.require(fonts.WIDE_FONT)
    env = {**os.environ, "FONTCONFIG_FILE": str(fonts.CONFIGURATION), "TZ": "UTC", "LANGUAGE": "en_US"}
    return playwright.chromium.launch(executable_path=program, args=QUIET, env=env)


@pytest.fixture(scope="module")
def browser():
    """One browser for a module. Playwright's event loop would get in other tests' way if it lived longer."""
    yield from chromium_for_a_while()


def chromium_for_a_while():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that loop for async code, in which it refuses to query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def console_errors():
    """The errors that `page` has logged or thrown. A test that expects some must clear the list."""
    return []


@pytest.fixture
def page(browser, console_errors):
    """A page with no cookies. An error on its console fails the test."""

    def record(message):
        # The browser asks for an icon of its own accord.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            console_errors.append(f"{message.text} ({message.location['url']})")

    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    context.on("console", record)
    context.on("weberror", lambda thrown: console_errors.append(str(thrown.error)))
    yield context.new_page()
    context.close()
    assert not console_errors, "the page logged errors"
