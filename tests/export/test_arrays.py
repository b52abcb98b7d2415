"""`export --arrays` and `--final`."""

import json

import numpy
import pytest

from arena.runner.record import first_state
from bots.features import Features
from tests.api.calls import call, get
from tests.cast import GAME


@pytest.fixture
def records(stored, tmp_path):
    """A file with a Kyoto Protocol match for four, a Stinky Business match, and the first again."""
    file = tmp_path / "records.jsonl"
    file.write_text("".join(json.dumps(get(f"matches/{stored[place]}")) + "\n" for place in (0, 1, 0)))
    return file


def test_arrays_hold_the_training_rows_as_features_encode_them(records, export, tmp_path):
    assert export(records, "--game", GAME, "--arrays", tmp_path / "a.npz") == (0, [], "Exported 2 matches.\n")
    rows, arrays = export(records, "--game", GAME, "--rows")[1], dict(numpy.load(tmp_path / "a.npz"))
    features = Features(str(arrays["game"]), int(arrays["players"]), version=int(arrays["version"]))
    assert list(map(features.decode, arrays["observation"])) == [row["view"] for row in rows]
    for row, mask, action in zip(rows, arrays["action_mask"], arrays["action"], strict=True):
        assert set(arrays["action_names"][mask]) == set(row["legal"])
        assert features.move(row["view"], action) == row["move"]
    for name in ("match", "seed", "turn", "seat", "by", "score", "rank", "win", "faulted"):
        assert arrays[name].tolist() == [row[name] for row in rows]
    assert arrays["bots"][arrays["bot"]].tolist() == [row["bot"] for row in rows]
    assert not list(tmp_path.glob(".export*"))


def test_matches_that_do_not_share_an_encoding_are_refused_and_the_file_is_kept(records, export, tmp_path):
    (file := tmp_path / "a.npz").write_text("an earlier export")
    status, _, said = export(records, "--arrays", file)
    assert (status, "is stinky-business for 2" in said, "--game, --players" in said) == (1, True, True)
    assert "No match was selected" in export(records, "--arrays", file, "--players", 7)[2]
    assert "has no encoding 2" in export(records, "--arrays", file, "--encoding", 2)[2]
    assert "cannot be written" in export(records, "--arrays", tmp_path / "absent/a.npz")[2]
    assert "name ends in .npz" in export("--arrays", records)[2]
    assert file.read_text() == "an earlier export"
    assert export(records, "--arrays", file, "--players", 2)[0] == 0
    assert numpy.load(file)["game"] == "stinky-business"


def test_a_final_row_ends_each_match_with_the_engines_state_and_result(records, stored, export):
    record = get(f"matches/{stored[1]}")
    *rows, last = export(records, "--final", "--game", "stinky-business")[1]
    assert rows == export(records, "--state", "--game", "stinky-business")[1]
    state = first_state(record)
    for row in rows:
        state.apply(row["move"])
    assert (last["turn"], last["move"], last["state"]) == (len(rows), None, state.reveal())
    assert last["scores"] == [seat["score"] for seat in record["seats"]]
    assert (last["ranks"], last["tally"]) == (state.result().ranks, state.tally())
    served = call("get", "export?final=true&game=stinky-business").getvalue().splitlines()
    assert list(map(json.loads, served)) == [*rows, last]
