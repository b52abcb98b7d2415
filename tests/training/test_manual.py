"""docs/training.md works as written, in a tiny form, and docs/encodings.md is what the encoders do."""

import os
import re
import shlex
import subprocess
import sys
import tomllib

import numpy

from bots.features import Features
from engines import GAMES
from tests.stack import ROOT
from tests.training import reference
from tests.training.pinned import SHIPPED
from tests.training.test_features import check_game

PAGE = (ROOT / "docs/training.md").read_text()
GUIDE, _, OWN_GAME = PAGE.partition("## A game of your own")


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_commands_train_a_bot_that_plays_confined_and_the_examples_run(tmp_path, monkeypatch):
    script = "".join(blocks(GUIDE, "sh")).replace("--rounds 60", "--rounds 2")
    script = script.replace("--matches 400", "--matches 2 --jobs 1")
    # pip is left out, since tests download nothing. test_added_packages.py uses a real package.
    shell = f"""set -e
        python() {{ {shlex.quote(sys.executable)} "$@"; }}
        botyard() {{ python -m botyard "$@"; }}
        pip() {{ mkdir -p bot-packages/any-1.0.dist-info; }}
    """
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    environment = os.environ | {"PYTHONPATH": f"{ROOT}:{ROOT / 'platform'}", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(["bash", "-c", shell + script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "learner" in done.stdout.partition("Wrote the bot to learner.")[2]
    assert "fault" not in (done.stdout + done.stderr).replace("faults", "")
    # Untrained, it trails by about 27 points. Even one round of learning shows.
    first, second = map(float, re.findall(r"lead ([-+][\d.]+)", done.stdout))
    assert second > first + 2

    names = {}
    for block in blocks(GUIDE, "python"):
        exec(block, names)
    assert len(names["observations"]) == len(names["actions"]) > 40
    listed = re.findall(r"^\| (`.*?) \|", GUIDE.partition("| Arrays |")[2], re.MULTILINE)
    assert set(re.findall(r"\w+", " ".join(listed))) == set(numpy.load("rows.npz"))


def test_the_extra_that_it_installs_holds_the_two_libraries():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    extra = re.search(r"pip install '\.\[(\w+)\]'", PAGE)[1]
    assert [re.match(r"\w+", line)[0] for line in extras[extra]] == ["gymnasium", "pettingzoo"]


def test_its_methods_encode_the_first_game_of_the_guide_to_adding_one(tmp_path):
    (folder := tmp_path / "tic_tac_toe").mkdir()
    (folder / "game.py").write_text(blocks((ROOT / "docs/adding-a-game.md").read_text(), "python")[0])
    game = GAMES.find(folder)
    for name, block in zip(["_all_moves", "_encoding"], blocks(OWN_GAME, "python"), strict=True):
        exec(block, names := {})
        setattr(type(game), name, names[name])
        check_game(Features(game), 1, lambda state, rng: rng.choice(state.legal()), share=1)


def test_the_page_of_encodings_is_current():
    assert (ROOT / "docs/encodings.md").read_text() == reference.page()


def test_each_row_of_the_documentation_starts_where_its_numbers_do():
    for slug in SHIPPED:
        features = Features(slug)
        for path, start, size in re.findall(r"\| `(.*?)` \| (\d+) \| (\d+) \|", features.describe()):
            pattern = re.escape(path).replace(r"\[\]", r"\[\w+\]").replace(r"\*", r"[\w ]+")
            assert all(re.match(pattern, name) for name in features.names[int(start) :][: int(size)]), path
