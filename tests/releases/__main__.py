"""Store this release for later ones to be tested against: `.venv/bin/python -m tests.releases`.

It replaces the folders here and in `house/` that are named for the version in pyproject.toml.
"""

import json
import os
import shutil
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    for name in [name for name in os.environ if name.startswith(("BOTYARD_", "CELERY_", "DATABASE_URL"))]:
        del os.environ[name]

    from botyard import cli
    from botyard.hosting.database import database
    from engines import GAMES
    from tests.releases import house_matches

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BOTYARD_DATA"] = f"{scratch}/data"
        draft = Path(
            shutil.copytree(HERE / "bots", f"{scratch}/release", ignore=shutil.ignore_patterns("__*"))
        )
        house_matches.store(ROOT / "bots" / "house", house_matches.HOUSE / version, Path(scratch) / "builds")
        assert cli.main(["new-game", str(draft / "games" / "outside_game")]) == 0
        os.environ["BOTYARD_GAMES"] = str(draft / "games")
        GAMES.refresh()
        with database():
            from tests.releases import facts, making

            token = making.run_a_small_site(sorted(draft.glob("*.py")))
            assert cli.main(["backup", str(draft / "site.zip")]) == 0
            (draft / "facts.json").write_text(
                json.dumps({"token": token, **facts.of_the_site()}, indent=1) + "\n"
            )
            (draft / "records.jsonl").write_text(
                "".join(f"{json.dumps(r)}\n" for r in making.a_record_a_game())
            )
        (draft / "site.zip").chmod(0o644)
        shutil.rmtree(HERE / version, ignore_errors=True)
        shutil.copytree(draft, HERE / version, ignore=shutil.ignore_patterns("__*"))
    print(f"Wrote {HERE / version}")


if __name__ == "__main__":
    main()
