"""Where the local commands keep built bots, so that an unchanged bot is compiled only once."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def local_workspace() -> Iterator[Path]:
    """Gives a folder in the user's cache, or a temporary folder if the cache cannot be used."""
    if cache := _own_cache():
        yield cache
    else:
        with tempfile.TemporaryDirectory(prefix="botyard-") as temporary:
            yield Path(temporary, "bots")


def _own_cache() -> Path | None:
    try:
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = Path(os.environ.get("BOTYARD_CACHE") or caches / "botyard") / "bots"
        # Under sudo, HOME can be another user's, who could neither use nor remove what root left there.
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if nearest.stat().st_uid not in (0, os.geteuid()):
            return None
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return folder if folder.stat().st_uid == os.geteuid() and os.access(folder, os.W_OK) else None
    except (OSError, RuntimeError):
        return None
