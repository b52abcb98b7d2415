import re

import pytest

from arena.replay.assets import STATIC

TOKENS = re.findall(r"--([\w-]+): light-dark\(#(\w+), #(\w+)\)", (STATIC / "theme.css").read_text())
STRONG = ["accent", "good", "warn", "bad", *(f"seat-{seat}" for seat in range(7))]
PAIRS = [
    *((ink, ground) for ink in ["text", "muted", *STRONG] for ground in ("page", "surface", "sunken")),
    *((ink, "accent-soft") for ink in ["text", "muted", *STRONG]),
    *((ink, f"{ink}-soft") for ink in ("good", "warn", "bad")),
    *(("on-solid", ground) for ground in STRONG),
    ("text", "changed-soft"),
]


def luminance(digits):
    channels = [
        value / 255 for value in bytes.fromhex(digits if len(digits) == 6 else re.sub("(.)", r"\1\1", digits))
    ]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_has_aa_contrast_and_so_do_edges_and_the_highlight(theme):
    colours = {name: luminance(light if theme == "light" else dark) + 0.05 for name, light, dark in TOKENS}

    def contrast(one, other):
        return max(colours[one] / colours[other], colours[other] / colours[one])

    assert [pair for pair in PAIRS if contrast(*pair) < 4.5] == []
    assert min(contrast(edge, "surface") for edge in ("line-strong", "changed")) >= 3
