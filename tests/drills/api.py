"""Runs schemathesis against a new site's OpenAPI document, as a visitor, an owner and staff.

It installs schemathesis apart from Botyard's own requirements. Exits with status 1 on any 5xx answer.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.stack import Stack

REQUIREMENT = "schemathesis==4.32.5"
POPULATE = "import json; from tests.access.world import World; print(json.dumps(World().tokens))"
# A used-up quota would answer for the code behind it.
QUOTAS = (
    "BOTYARD_BOTS_PER_GAME",
    "BOTYARD_UPLOADS_PER_DAY",
    "BOTYARD_CHALLENGES_PER_DAY",
    "BOTYARD_LIVE_PER_PERSON",
    "BOTYARD_LIVE_STARTS_PER_HOUR",
)


def install(folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", REQUIREMENT], check=True)
    return folder / "bin/schemathesis"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=25, help="random cases for each route and role")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", type=Path, help="a schemathesis that is installed already")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="botyard-drill-") as scratch:
        program = args.program or install(Path(scratch, "venv"))
        site = Stack(Path(scratch, "data"), "--workers=0", env=dict.fromkeys(QUOTAS, "1000000"))
        tokens = json.loads(site.python(POPULATE))
        failed = False
        with site:
            for role in ("visitor", "owner", "staff"):
                print(f"As {role}:", flush=True)
                command = [program, "run", f"{site.url}/api/v1/openapi.json", "--checks=not_a_server_error"]
                command += [f"--max-examples={args.examples}", f"--seed={args.seed}", "--max-redirects=0"]
                command += ["--suppress-health-check=all", "--warnings=missing_auth"]
                if role in tokens:
                    command += [f"--header=Authorization: Bearer {tokens[role]}"]
                failed |= subprocess.run(command, cwd=scratch).returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
