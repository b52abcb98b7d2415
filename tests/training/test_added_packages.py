"""`BOTYARD_BOT_PACKAGES`: a bot runs an ONNX model, and is confined as before."""

import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import numpy
import pytest

from bots.features import Features
from engines import GAMES
from tests.stack import ROOT

BOT = """
import os, socket
import onnxruntime
from bots.features import Features
from bots.kit import run

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
model = onnxruntime.InferenceSession("policy.onnx", options)
features = Features("kyoto-protocol", players=2)

def choose(turn):
    (scores,) = model.run(None, {{"view": features.encode(turn.view)}})
    scores[~features.mask(turn.view, turn.legal)] = float("-inf")
    return features.move(turn.view, scores.argmax())

attempts = {{
    "write among the packages": lambda: open(onnxruntime.__file__, "a"),
    "read beside them": lambda: open({secret!r}),
    "open a socket": socket.socket,
    "start a process": lambda: os.fork() or os._exit(0),
    "import the site's packages": lambda: __import__("django"),
}}
for what, attempt in attempts.items():
    try:
        attempt()
    except (OSError, ImportError):
        print("cannot", what)
run(choose)
"""


def message(**fields):
    """A protocol buffer. Each keyword ends in its field's number, and its value is a number or bytes."""

    def varint(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)

    encoded = b""
    for name, value in fields.items():
        tag = int(name.rpartition("_")[2]) << 3
        is_number = isinstance(value, int)
        encoded += varint(tag) + varint(value) if is_number else varint(tag | 2) + varint(len(value)) + value
    return encoded


def onnx_model(weights):
    """`scores = view @ weights`, written by hand to spare the tests the `onnx` package."""

    def floats(name, length):
        shape = message(dim_1=message(value_1=length))
        return message(name_1=name, type_2=message(tensor_1=message(element_type_1=1, shape_2=shape)))

    rows, columns = weights.shape
    node = message(first_1=b"view", second_1=b"weights", output_2=b"scores", operator_4=b"MatMul")
    matrix = message(rows_1=rows, columns_1=columns, type_2=1, name_8=b"weights", data_9=weights.tobytes())
    ends = {"input_11": floats(b"view", rows), "output_12": floats(b"scores", columns)}
    graph = message(node_1=node, name_2=b"policy", initializer_5=matrix, **ends)
    return message(ir_version_1=8, graph_7=graph, operators_8=message(version_2=17))


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """What `pip install --no-deps --target` would make, and a numpy that must not replace Botyard's."""
    folder, package = tmp_path_factory.mktemp("added") / "packages", distribution("onnxruntime")
    for name in ("onnxruntime", f"onnxruntime-{package.version}.dist-info"):
        unused = shutil.ignore_patterns("transformers", "quantization", "tools")
        shutil.copytree(package.locate_file(name), folder / name, ignore=unused)
    (folder / "numpy.py").write_text("raise SystemExit('the wrong numpy')")
    return folder


def botyard(*words, packages):
    environment = {**os.environ, "BOTYARD_BOT_PACKAGES": str(packages)}
    command = [sys.executable, ROOT / "manage.py", *words]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def test_a_confined_bot_plays_the_moves_of_an_onnx_model(packages, tmp_path):
    features, secret = Features("kyoto-protocol", 2), packages.with_name("secret")
    weights = numpy.random.default_rng(1).integers(-99, 99, (features.size, features.actions)).astype("<f4")
    secret.write_text("Bots may not read this.")
    (tmp_path / "main.py").write_text(BOT.format(secret=str(secret)))
    (tmp_path / "policy.onnx").write_bytes(onnx_model(weights))

    done = botyard("play", "kyoto-protocol", tmp_path, "greedy", "--matches=1", "--json", packages=packages)
    assert done.returncode == 0, done.stderr
    record = json.loads(done.stdout)
    seat, entry = next(pair for pair in enumerate(record["seats"]) if pair[1]["bot"] != "greedy")
    assert entry["fault"] is None, entry
    assert entry["log"].count("cannot ") == 5, entry["log"]
    state = GAMES["kyoto-protocol"].new(2, int(record["seed"], 16))
    for made in record["moves"]:
        if made["seat"] == seat:
            view = state.view(seat)
            scores = numpy.where(
                features.mask(view, state.legal()), features.encode(view) @ weights, -numpy.inf
            )
            assert made["move"] == features.move(view, scores.argmax())
        state.apply(made["move"])


def test_the_languages_page_lists_them(packages, monkeypatch, client, db):
    listed = f"onnxruntime {distribution('onnxruntime').version}"
    assert listed not in client.get("/languages/").text
    monkeypatch.setenv("BOTYARD_BOT_PACKAGES", str(packages))
    assert listed in client.get("/languages/").text
    monkeypatch.setenv("BOTYARD_BOT_PACKAGES", "onnxruntime,scipy")
    assert "BOTYARD_BOT_PACKAGES does not name a folder of packages" in client.get("/languages/").text


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_a_folder_that_pip_did_not_fill_is_refused(tmp_path, flags):
    done = botyard("play", "kyoto-protocol", "random", "random", *flags, packages=tmp_path)
    assert done.returncode
    assert f"BOTYARD_BOT_PACKAGES names {tmp_path}, which is not a folder of Python packages" in done.stderr
    assert "Traceback" not in done.stderr
