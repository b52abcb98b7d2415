"""Seeded random bots, packed in random ways."""

import tarfile
import unicodedata
from random import Random

from arena.intake import LANGUAGES, Bundle, IntakeError, from_path
from tests.intake.packing import tarred, upload, written, zipped, zipped_with_raw_names

WORDS = ["search", "Modèle", "веса", "重み", "my notes", "a.b", "-x", "@y", "$(z)"]
LITTER = [".DS_Store", "._a.py", "Thumbs.db", ".git/HEAD", "__pycache__/a.pyc", "main.py~", ".idea/a.xml"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]


def random_bot(rng):
    language = rng.choice(list(LANGUAGES.values()))
    files = {language.entry: f"first line, café {rng.random()}\n\nlast line\n".encode()}
    for word in rng.sample(WORDS, rng.randrange(5)):
        folder = rng.choice(["", "", "deep/er/", "données/"])
        if rng.random() < 0.5:
            files[folder + word + rng.choice(language.suffixes + language.headers)] = "// déjà vu\n".encode()
        else:
            files[f"{folder}{word}.dat"] = rng.randbytes(rng.randrange(50)) + b"\r\n"
    return Bundle(files, language.entry, language.name)


def as_someone_saved_it(bot, rng):
    wrapper = rng.choice(["", "./", "bot/", "My Bot (2)/src/"])
    files = [(wrapper + name, b"litter") for name in rng.sample(LITTER, rng.randrange(4))]
    for name, data in bot.files.items():
        if not name.endswith(".dat"):
            data = data.decode().replace("\n", rng.choice(["\n", "\r\n"])).encode(rng.choice(ENCODINGS))
        if name == bot.entry:
            name = rng.choice([name, name.upper(), name.title()])
        files.append((wrapper + name, data))
    rng.shuffle(files)
    form = rng.choice(["NFC", "NFD"])
    return {unicodedata.normalize(form, name): data for name, data in files}


def packed(files, rng):
    if rng.random() < 0.3:
        files = {name.replace("/", "\\"): data for name, data in files.items()}
    return rng.choice(
        [
            lambda: zipped(files),
            lambda: zipped(files, method=0),
            lambda: zipped_with_raw_names(files, "utf-8"),
            lambda: tarred(files),
            lambda: tarred(files, "w", format=tarfile.GNU_FORMAT),
        ]
    )()


def test_equal_content_gives_an_equal_bundle_however_it_was_packed(tmp_path):
    for seed in range(200):
        rng = Random(seed)
        bot = random_bot(rng)
        files = as_someone_saved_it(bot, rng)
        for bundle in upload(packed(files, rng)), from_path(written(files, tmp_path / str(seed))):
            assert (bundle, bundle.hash, bundle.pack()) == (bot, bot.hash, bot.pack()), seed


def test_a_bundle_survives_being_stored_downloaded_and_written_out(tmp_path):
    for seed in range(100):
        bot = random_bot(Random(seed))
        bot.write_to(tmp_path / str(seed))
        assert Bundle.unpack(bot.pack()) == upload(bot.pack()) == from_path(tmp_path / str(seed)) == bot, seed


def test_any_change_of_content_changes_the_hash():
    for seed in range(100):
        rng = Random(seed)
        bot = random_bot(rng)
        files, name = dict(bot.files), rng.choice(list(bot.files))
        renamed = {path + "x" * (path == name): data for path, data in files.items()}
        changes = [files, files | {name: files[name] + b" "}, files | {"empty": b""}, renamed]
        assert len({Bundle(changed, bot.entry, bot.language).hash for changed in changes}) == 4, seed


def test_a_damaged_archive_gives_a_safe_bundle_or_a_printable_message():
    outcomes = set()
    for seed in range(1000):
        rng = Random(seed)
        data = bytearray(packed(as_someone_saved_it(random_bot(rng), rng), rng))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) or 1)
            data[at : at + rng.choice([1, 1, 1, 4, 500])] = rng.randbytes(rng.choice([0, 1, 1, 1]))
        try:
            bundle = upload(bytes(data))
        except IntakeError as error:
            outcomes.add("refused" if str(error).isprintable() else f"unprintable: {seed}")
        else:
            outcomes.add("accepted")
            assert bundle.entry in bundle.files, seed
            assert not {part for path in bundle.files for part in path.split("/")} & {"", ".", ".."}, seed
    assert outcomes == {"accepted", "refused"}
