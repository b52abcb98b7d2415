import pytest


@pytest.fixture(scope="module")
def shared_page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    return page, errors


@pytest.fixture
def tab(shared_page):
    """Like `page`, but kept for the module: a new page costs more than most of these tests."""
    page, errors = shared_page
    errors.clear()
    page.emulate_media(color_scheme="light", reduced_motion="no-preference")
    yield page
    assert not errors, "the page logged errors"
