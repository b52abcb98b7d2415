"""The viewer and one match as a single HTML file that needs no server."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape

from arena.replay.assets import STATIC, script, stylesheet
from arena.replay.author import author_data
from arena.replay.viewpoints import frames, viewpoints
from engines import GAMES, Json

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body class="replay-file">
<main>
<h1 class="visually-hidden">{title}</h1>
<div class="replay" data-replay="replay-settings"><noscript>This replay needs JavaScript.</noscript></div>
</main>
<script type="application/json" id="replay-settings">{settings}</script>
{documents}
<script>{guard}</script>
<script>{script}</script>
</body>
</html>
"""


def offline_page(record: Json, names: Sequence[str] = ()) -> str:
    """The page holds every viewpoint, and every seat's messages and log.

    `names`, by seat, replace those in the record. The page's policy forbids it to load or send anything.
    """
    views = viewpoints(len(record["seats"]))
    seats = range(len(record["seats"]))
    documents = {f"frames-{view}": frames(record, view) for view in views}
    documents |= {f"author-{seat}": author_data(record, seat) for seat in seats}
    game = GAMES[record["game"]]
    names = names or documents[f"frames-{views[0]}"]["names"]
    settings = {
        "names": names,
        "frames": {view: f"#frames-{view}" for view in views},
        "authors": {seat: f"#author-{seat}" for seat in seats},
    }
    guard, code = (STATIC / "syntax-guard.js").read_text(encoding="utf-8"), script(game.slug)
    style = (STATIC / "theme.css").read_text(encoding="utf-8") + stylesheet(game.slug)
    return PAGE.format(
        policy=f"default-src 'none'; base-uri 'none'; script-src {_hash(guard)} {_hash(code)}; "
        f"style-src {_hash(style)}",
        title=escape(f"{game.title}: {', '.join(names)}"),
        style=style,
        settings=json.dumps(settings).replace("<", r"\u003c"),  # A name must not end its element.
        documents="\n".join(_embedded(name, document) for name, document in documents.items()),
        guard=guard,
        script=code,
    )


def _embedded(name: str, document: Json) -> str:
    """Compresses the document to keep the file small. Base 64 keeps names and logs from becoming markup."""
    packed = gzip.compress(json.dumps(document, separators=(",", ":")).encode(), 6, mtime=0)
    return f'<script type="application/gzip" id="{name}">{b64encode(packed).decode()}</script>'


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
