"""Parameters in bot.toml and as typed, and code that a folder shares by a link."""

import io
import pickle

import pytest

from arena.intake import Bundle, IntakeError, from_path, from_upload
from arena.intake.params import typed_params
from tests.intake.packing import written

MAIN = b"print('ready')\n"
DEFAULTS = {"depth": 2, "weight": 0.5, "quick": False, "book": "a\nb"}
MANIFEST = b'[params]\ndepth = 2\nweight = 0.5\nquick = false\nbook = "a\\nb"\n'


def test_the_defaults_survive_storing_and_uploading_again(tmp_path):
    files = {"src/bot.py": MAIN, "bot.toml": b'entry = "src\\bot.py"\n' + MANIFEST}
    bundle = from_path(written(files, tmp_path))
    assert (bundle.entry, bundle.params) == ("src/bot.py", DEFAULTS)
    assert Bundle.unpack(bundle.pack()) == from_upload("a.zip", io.BytesIO(bundle.pack())) == bundle
    assert pickle.loads(pickle.dumps(bundle)) == bundle


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("depth = 3", r"go under a line \[params\]"),
        ("params = 3", "must be a table"),
        ("[params]\nentry = 'main.py'", "move entry above"),
        ("[params]\n'a,b' = 1", "needs a name of letters"),
        ("[params]\nweights = [1, 2]", "weights must be a number"),
        ("[params]\nweight = nan", "must be finite"),
        (f"[params]\nseed = {2**64}", "64 bits"),
        (f"[params]\nbook = '{'é' * 7000}'", "over 32 KiB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_default_is_refused_with_its_cause(tmp_path, manifest, cause):
    with pytest.raises(IntakeError, match=cause):
        from_path(written({"main.py": MAIN, "bot.toml": manifest.encode()}, tmp_path))


def test_a_typed_value_takes_the_kind_of_its_default():
    typed = typed_params("depth=-3, weight=2,quick=True,book=1=2", DEFAULTS)
    assert repr(typed) == repr({"depth": -3, "weight": 2.0, "quick": True, "book": "1=2"})
    assert typed_params("depth=2.5", DEFAULTS) == {"depth": 2.5}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dpeth=3", "no parameter called 'dpeth'. Did you mean depth?"),
        ("depth=deep", "depth is a number, not 'deep'"),
        ("depth=", "depth is a number"),
        ("depth=inf", "must be finite"),
        ("quick=1", "true or false"),
        ("depth=1,depth=2", "set twice"),
        ("depth=1,2", "name=value"),
        ("", "name=value"),
        ("depth={1,2}", "did not expand the braces"),
        ("book=\udcff", "must be a number, true, false or text"),
    ],
    ids=ascii,
)
def test_a_bad_typed_value_is_refused_with_its_cause(text, cause):
    with pytest.raises(IntakeError, match=cause):
        typed_params(text, DEFAULTS)


def test_a_link_to_a_module_or_a_package_counts_as_a_copy(tmp_path):
    common = {"search.py": b"DEPTH = 1\n", "lib/__init__.py": b"", "lib/book.txt": b"e4"}
    written(common, tmp_path / "common")
    bot = written({"main.py": MAIN}, tmp_path / "bot")
    (bot / "search.py").symlink_to("../common/search.py")
    (bot / "lib").symlink_to("../common/lib")
    assert from_path(bot) == from_path(written({"main.py": MAIN, **common}, tmp_path / "copy"))


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("../notes.txt", "a link to no source file"),
        ("../gone.py", "a broken link"),
        ("shared.py", "a broken link"),
    ],
)
def test_a_link_to_anything_else_is_refused(tmp_path, target, cause):
    (tmp_path / "notes.txt").write_text("private")
    (written({"main.py": MAIN}, tmp_path / "bot") / "shared.py").symlink_to(target)
    with pytest.raises(IntakeError, match=f"shared.py is {cause}"):
        from_path(tmp_path / "bot")


def test_packages_that_link_to_each_other_are_refused_at_once(tmp_path):
    written({"bot/main.py": MAIN, "a/__init__.py": b"", "b/__init__.py": b""}, tmp_path)
    for folder, target in (("bot", "a"), ("a", "b"), ("b", "a")):
        (tmp_path / folder / target).symlink_to(f"../{target}")
    with pytest.raises(IntakeError, match="a/b/a is a link"):
        from_path(tmp_path / "bot")
