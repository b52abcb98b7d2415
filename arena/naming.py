"""Names for bots that are shown together, each with as much as it takes to tell it from the others."""

from collections import defaultdict
from collections.abc import Iterable


def told_apart(bots: Iterable[tuple[str, str, str]]) -> list[str]:
    """Each bot is given as its name, owner and version. The last two are shown only where needed.

    >>> told_apart([("ada", "ann", "v1"), ("ada", "ann", "v1"), ("zed", "bob", "v3")])
    ['ada', 'ada', 'zed']
    >>> told_apart([("ada", "ann", "v1"), ("ada", "ann", "v2"), ("Ada", "bob", "v7")])
    ['ann/ada v1', 'ann/ada v2', 'bob/Ada']
    """
    shown = list(bots)
    owners: defaultdict[str, set[str]] = defaultdict(set)
    versions: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for name, owner, version in shown:
        owners[name.casefold()].add(owner)
        versions[name, owner].add(version)

    def label(name: str, owner: str, version: str) -> str:
        whose = f"{owner}/" if len(owners[name.casefold()]) > 1 else ""
        which = f" {version}" if len(versions[name, owner]) > 1 else ""
        return f"{whose}{name}{which}"

    return [label(*bot) for bot in shown]
