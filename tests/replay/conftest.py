import pytest

from tests.browser import chromium_for_a_while
from tests.stack import PATIENCE_SECONDS


@pytest.fixture(scope="package")
def browser():
    """No test in this folder minds Playwright's event loop, so they share one browser."""
    yield from chromium_for_a_while()


@pytest.fixture(scope="package")
def shared_page(browser):
    page, errors = browser.new_page(), []
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    return page, errors


@pytest.fixture
def tab(shared_page):
    """Like `page`, but kept for this folder: a new page costs more than most of these tests."""
    page, errors = shared_page
    errors.clear()
    page.emulate_media(color_scheme="light", reduced_motion="no-preference")
    yield page
    assert not errors, "the page logged errors"


@pytest.fixture
def phone(browser):
    context = browser.new_context(has_touch=True, is_mobile=True)
    yield context.new_page()
    context.close()
