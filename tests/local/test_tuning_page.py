"""docs/tuning.md, followed from top to bottom. Its series are cut short, at the smallest table."""

import re
import subprocess

from tests.stack import ROOT

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tuning.md").read_text(), re.DOTALL)
SHORTER = {"league": ["--matches=4", "--players=2"], "compare": ["--max-matches=15", "--players=2"]}


def test_the_page_on_tuning_works_as_written(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-bot").mkdir()
    printed, everything = {}, ""
    for kind, block in BLOCKS:
        if kind != "sh":
            (tmp_path / re.match(r"# (.*)", block)[1]).write_text(block)
            continue
        for line in block.splitlines():
            typed, _, file = line.partition(" > ")
            _, name, *words = subprocess.check_output(["bash", "-c", f"echo {typed}"], text=True).split()
            status, printed[name], errors = command(name, *words, *SHORTER.get(name, []))
            assert (status, "First fault" in printed[name]) == (0, False), errors + printed[name]
            everything += printed[name]
            if file:
                (tmp_path / file).write_text(printed[name])
    assert "no difference from the match" in everything
    assert "moves differ from the match" in printed["reproduce"]
    assert "plays 'draw', not" in everything
    assert "Profile of my-bot" in printed["play"]
    assert (tmp_path / "loss.html").exists()
    assert "8 matches (4 from league.jsonl)" in printed["league"]
    assert "my-bot@set_size=1" in printed["league"]
    assert "points of score" in printed["compare"]
