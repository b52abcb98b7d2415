"""The two fonts in which tests draw pages. `fonts.conf` hides the host's other fonts from the browser.

Pages are drawn in the wide font, which is about as wide as Verdana, unless a test asks for the narrow one.
"""

from functools import cache
from pathlib import Path

import pytest

CONFIGURATION = Path(__file__).with_name("fonts.conf")
WIDE_FONT = "DejaVu Sans"
NARROW_FONT = "Roboto Condensed"
SOURCES = {
    WIDE_FONT: ("DejaVuSans-Bold.ttf", "fonts-dejavu-core"),
    NARROW_FONT: ("RobotoCondensed-Bold.ttf", "fonts-roboto-unhinted"),
}


@cache
def require(font):
    """Skips the test, and says what to install, unless the host has that font."""
    file, package = SOURCES[font]
    if not any(Path("/usr/share/fonts").rglob(file)):
        pytest.skip(f"needs the font {font}: apt install {package}")


def draw_in(page, font):
    """Changes the open page's font and checks it, because a browser replaces a missing font silently."""
    require(font)
    page.evaluate("font => document.documentElement.style.setProperty('--font', font)", font)
    assert fonts_of(page, "h1") == [font]


def fonts_of(page, selector):
    """The fonts in which the browser has really drawn that element's text."""
    page.locator(selector).bounding_box()  # This makes the browser lay the page out.
    session = page.context.new_cdp_session(page)
    session.send("DOM.enable")
    session.send("CSS.enable")
    root = session.send("DOM.getDocument")["root"]["nodeId"]
    node = session.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    fonts = session.send("CSS.getPlatformFontsForNode", node)["fonts"]
    session.detach()
    return [font["familyName"] for font in fonts]
