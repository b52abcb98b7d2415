"""What intake makes of a project's manifests and layout. Nothing is built here."""

import random
import time

import pytest

from arena.intake import from_path
from arena.intake.projects import cargo, cpp, entries, java, python
from arena.intake.projects.tree import Tree
from tests.intake.earlier_uploads import earlier_upload
from tests.intake.layouts import LAYOUTS
from tests.intake.packing import refusal, upload, written, zipped

BOT = 'int main() { puts("{\\"ready\\": true}"); }'
KIT = "exports.run = () => console.log('{\"ready\": true}');"
MANIFESTS = ("CMakeLists.txt", "Makefile", "Cargo.toml", "package.json", "pyproject.toml", "pom.xml")


def tree(files):
    return Tree({path: text.encode() for path, text in files.items()})


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.title)
def test_a_project_has_the_same_entry_file_and_hash_however_it_is_packed(tmp_path, layout):
    bundle = upload(zipped(layout.files))
    assert bundle.entry == layout.entry
    assert upload(zipped({f"my-bot/{path}": text for path, text in layout.files.items()})) == bundle
    assert (
        from_path(written({path: text.encode() for path, text in layout.files.items()}, tmp_path)) == bundle
    )
    assert upload(bundle.pack()) == bundle


def test_a_package_that_is_zipped_without_its_folder_gets_its_name_back():
    files = {"__init__.py": "", "main.py": "import torch.nn\nfrom heron.plan import N", "plan.py": "N = 7"}
    bundle = upload(zipped(files | {"bot.toml": 'language = "python"'}))
    assert (bundle.entry, "bot.toml" in bundle.files) == ("heron/main.py", True)
    assert upload(bundle.pack()) == bundle


@pytest.mark.parametrize(
    "text", ["from heron.plan import N", "def main():\n    from heron.plan import N\n\nmain()"]
)
@pytest.mark.parametrize(
    "files",
    [
        {"heron/bot.toml": 'entry = "agent.py"', "README.md": ""},
        {"heron/bot.toml": 'entry = "agent.py"\n[params]\na = 1', "heron/README.md": ""},
        {"bot.toml": 'entry = "heron/agent.py"'},
    ],
)
def test_a_package_keeps_its_name_when_bot_toml_names_its_entry_file(files, text):
    bundle = upload(zipped({"heron/agent.py": text, "heron/plan.py": "N = 7"} | files))
    assert bundle.entry == "heron/agent.py"
    assert upload(bundle.pack()) == bundle


@pytest.mark.parametrize(
    ("entry", "files"),
    [
        ("old/main.cpp", {"old/main.cpp": BOT, "src/bot.cpp": BOT, "Makefile": "bot: src/bot.o"}),
        ("test/main.cpp", {"test/main.cpp": BOT, "src/bot.cpp": BOT, "Makefile": "bot: src/bot.o"}),
        (
            "tools/main.cpp",
            {"tools/main.cpp": "int main() {}", "a.cpp": "int main() {}", "Makefile": "a: a.o"},
        ),
        ("scripts/main.py", {"scripts/main.py": "import bot", "bot.py": "from bots.kit import run; run(f)"}),
        ("main.py", {"main.py": "def f(): pass\nif True: f()", "__main__.py": "1"}),
        ("main.py", {"main.py": "import bot", "__main__.py": "1"}),
        ("main.js", {"main.js": "exports.a = 1\nprocess.stdin\n  .on()", "index.js": "1"}),
        (
            "main.js",
            {"main.js": "require('./a')", "a.js": "1", "package.json": '{"main": "a.js"}', "a.ts": "1"},
        ),
        ("main.py", {"main.py": "def agent(): pass", "src/a.cpp": BOT, "Makefile": "bot: src/a.o"}),
        ("bot.config.js", {"bot.config.js": KIT, "notes.ts": "1"}),
        ("main.py", {"heron/main.py": "try:\n from heron.a import b\nexcept: pass", "heron/a.py": "1"}),
    ],
)
def test_what_could_have_played_in_0_1_0_keeps_its_entry_file(entry, files):
    assert upload(zipped(files)).entry == entry


def test_a_bot_that_played_in_0_1_0_keeps_its_entry_file_whatever_lies_around_it():
    rng = random.Random(0)
    for _ in range(400):
        files, entry = earlier_upload(rng)
        assert upload(zipped(files)).entry == entry, files


@pytest.mark.parametrize(
    ("entry", "files"),
    [
        (
            "__main__.py",
            {
                "__main__.py": "import main\nmain.main()",
                "main.py": '"""It will run."""\nfrom bots.kit import run\nfrom plan import table\n'
                "TABLE = table()\ndef main():\n    run(max)",
                "plan.py": "def table():\n    return []",
            },
        ),
        (
            "__main__.py",
            {
                "__main__.py": "import main\nmain.Bot().start()",
                "main.py": "from bots.kit import run\nclass Bot(dict):\n    SIZES = list(range(3))\n"
                "    @functools.cached_property\n    def size(self):\n        return 1\n"
                "    @staticmethod\n    def start(depth=max(1, 2)):\n        run(max)\n"
                "def score():\n    return 1",
            },
        ),
        (
            "agent.py",
            {
                "agent.py": "from bots.kit import run\ndef main():\n    run(max)\n"
                "if __name__ == '__main__':\n    main()",
                "tests/main.py": "import unittest\nimport agent\nunittest.main()",
            },
        ),
        (
            "index.js",
            {
                "index.js": "require('./main').start();",
                "main.js": "const { run } = require('./kit');\nexports.start = () => run(Math.max);\n"
                "class Bot {\n  static DEPTH = 3;\n  go() {\n    run(Math.max);\n  }\n}",
                "kit.js": "function run(choose) {\n  console.log({ ready: true });\n}\nexports.run = run;",
            },
        ),
        (
            "src/bot.cpp",
            {
                "src/bot.cpp": '#include "bot.hpp"\n#include "kit.hpp"\nint main() { run(choose); }',
                "src/bot.hpp": '#include "kit.hpp"\nint score();',
                "src/kit.hpp": 'void run() { puts("{\\"ready\\": true}"); }',
                "src/score.cpp": "int score() { return 0; }",
                "tests/main.cpp": '#include "../src/bot.hpp"\nint main() { return score(); }',
            },
        ),
    ],
)
def test_a_main_file_that_loads_the_bot_but_never_starts_it_gives_way(entry, files):
    assert upload(zipped(files)).entry == entry


@pytest.mark.parametrize(("start", "function"), [("", "play"), ("Thread(target=play).start()", "")])
def test_the_function_of_a_script_is_not_called_if_the_script_starts_it(start, function):
    manifest = '[project.scripts]\nbot = "main:play"'
    files = tree({"pyproject.toml": manifest, "main.py": f"def play():\n    pass\n{start}"})
    assert python.function_to_call(files, "main.py") == function


@pytest.mark.parametrize(
    "others",
    [
        {"jest.config.js": "export default {}"},
        {"src/kit.cjs": KIT, "package.json": '{"main": "dist/index.js"}'},
        {"scripts/bundle.js": "build()", "test/index.js": "1"},
    ],
)
def test_typescript_is_told_to_compile_first_and_nothing_else_is_run(others):
    assert "Compile it first" in refusal(zipped({"src/index.ts": "1", **others}))


def test_a_java_project_may_have_its_own_folders_and_a_package_of_any_name():
    files = {
        "pom.xml": "<resource><directory>${basedir}/data</directory></resource>",
        "src/heron/Main.java": "package heron;",
        "src/heron/tools/Book.java": "package heron.tools;",
        "test/heron/MainTest.java": "package heron;",
        "test/resources/book.txt": "",
        "old/heron/Main.java": "package heron;",
    }
    entry = "src/heron/Main.java"
    assert java.sources(tree(files), entry) == [entry, "src/heron/tools/Book.java"]
    assert java.resource_folders(tree(files), entry) == ["data", "src"]


CMAKE = [
    "aux_source_directory(src S)\nlist(REMOVE_ITEM S src/b.cpp)\nADD_EXECUTABLE(x ${S})",
    "if(WIN32)\nset(S b)\nelse()\nset(S a)\nendif()\nadd_executable(x src/main.cpp src/${S}.cpp)",
    "function(bot n)\nadd_executable(${n} ${ARGN})\nendfunction()\nbot(x src/main.cpp src/a.cpp)",
    'add_executable(x #[[ src/b.cpp ]] "src/main.cpp")\ntarget_sources(x PRIVATE src/a.cpp)',
    "add_library(o OBJECT src/a.cpp)\nadd_executable(x src/main.cpp $<TARGET_OBJECTS:o>)",
]
MAKE = [
    "S = $(filter-out src/b.cpp,$(wildcard src/*.cpp))\nx: $(S:.cpp=.o)\n\t$(CXX) $^",
    "ifeq ($(OS),Windows_NT)\nO = b.o\nelse\nO = a.o\nendif\nx: main.o \\\n $(O)\n\tg++ $^",
    "x: $(addprefix obj/,main.o) libx.a\n\t$(CXX) $^\nlibx.a: obj/a.o\n\tar rcs $@ $^",
]


@pytest.mark.parametrize(
    ("manifest", "text"),
    [*(("CMakeLists.txt", text) for text in CMAKE), *(("Makefile", text) for text in MAKE)],
)
def test_a_manifest_gives_the_sources_that_its_tool_would_compile(manifest, text):
    files = tree({manifest: text, "src/main.cpp": "", "src/a.cpp": "", "src/b.cpp": ""})
    assert sorted(cpp.declared_program(files, "src/main.cpp").sources) == ["src/a.cpp", "src/main.cpp"]


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("CMakeLists.txt", "add_subdirectory(.)"),
        ("CMakeLists.txt", "set(A a)\n" + "set(A ${A}${A})\n" * 60),
        ("CMakeLists.txt", "macro(m)\nm()\nm()\nendmacro()\nm()"),
        ("Makefile", "include Makefile"),
        ("Makefile", "A = $(A) $(A)\nx: $(A)"),
        ("Cargo.toml", '[dependencies]\nme = { path = "." }\n[features]\ndefault = ["default"]'),
        ("package.json", "[" * 50_000),
        ("tsconfig.json", " " * 50_000),
        ("pom.xml", "mainClass" * 5_000),
    ],
    ids=lambda text: text[:20],
)
def test_a_manifest_that_loops_or_swells_is_given_up_quickly(manifest, text):
    began = time.process_time()
    read_everything({manifest: text, "src/main.rs": "", "src/lib.rs": "", "a.cpp": ""})
    assert time.process_time() - began < 2


def test_no_damaged_manifest_makes_a_reader_fail():
    rng = random.Random(0)
    for layout in LAYOUTS * 15:
        files = dict(layout.files)
        for path in (path for path in files if path.endswith(MANIFESTS)):
            start = rng.randrange(len(files[path]))
            files[path] = (
                files[path][:start] + rng.choice('(){}[]"$=\n ') + files[path][start + rng.randrange(9) :]
            )
        assert read_everything(files, layout.entry) in (None, *files)


def read_everything(files, entry="src/main.rs"):
    project = tree(files)
    cargo.crates(project, entry)
    cpp.declared_program(project, entry)
    java.resource_folders(project, entry)
    return entries.project_entry(project, project.own_sources())
