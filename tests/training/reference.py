"""Writes docs/encodings.md: `python -m tests.training.reference > docs/encodings.md`."""

from collections import Counter

from bots.features import Features
from tests.training.pinned import SHIPPED

INTRODUCTION = """\
# Encodings

Version 1 of each game's [features](training.md#features), for four players and the shipped components. For
any others, print `features.describe()`. Each game's rules page says what its fields mean.

`Start` is an index into the observation. Where entries come "in turn", the rows below describe the first,
marked `[]` or `*`, and the others follow it with the same layout. A value that is null or absent is all
zeros. `you+1` is the next seat clockwise. `.venv/bin/python -m tests.training.reference` writes this
page from the descriptions that the encoders are made from.
"""


def table(features):
    """What `describe` gives, with each long encoding written once, and the fields of no size below it."""
    heading, rule, *rows = features.describe().splitlines()
    lines, fixed, first_with = [heading, rule], [], {}
    for row in rows:
        path, start, size, how = row.strip("| ").split(" | ")
        first = first_with.setdefault((size, how), path)
        if size == "0":
            fixed.append(path)
        elif first != path and len(how) > 30:
            lines.append(f"| {path} | {start} | {size} | As {first} |")
        else:
            lines.append(row)
    if fixed:
        lines += ["", f"These never change, so they are left out: {', '.join(fixed)}."]
    return "\n".join(lines)


def section(features):
    verbs = Counter(name.split()[0] for name in features.action_names)
    actions = ", ".join(f"{count} `{verb}`" for verb, count in verbs.items())
    facts = f"{features.size:,} numbers, and {features.actions} actions: {actions}."
    return f"## {features.game.title}\n\n{facts}\n\n{table(features)}\n"


def page():
    return "\n".join([INTRODUCTION, *(section(Features(slug, 4)) for slug in SHIPPED)])


if __name__ == "__main__":
    print(page(), end="")
