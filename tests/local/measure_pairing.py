"""How many matches `compare` saves by pairing, in each game: `python -m tests.local.measure_pairing`.

NEW is the house bot `greedy` with a small flaw, as an author's next version might be. OLD is `greedy`.
"""

import json
import subprocess
import tempfile
from pathlib import Path

from bots.house import house_bots
from engines import GAMES
from tests.stack import MANAGE

FLAWED = "run(lambda turn: turn.rng.choice(turn.legal) if turn.rng.random() < 0.02 else choose(turn))"
OPTIONS = ["--max-matches=300", "--margin=0.001", "--seed=1", "--jobs=1", "--json"]

if __name__ == "__main__":
    for game in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            new = Path(folder, "flawed.py")
            new.write_text(house_bots(game)["greedy"].read_text().replace("run(choose)", FLAWED))
            answer = json.loads(subprocess.check_output([*MANAGE, "compare", game, new, "greedy", *OPTIONS]))
        print(game, {name: answer[name] for name in ("verdict", "matches", "effect", "pairing_gain")})
