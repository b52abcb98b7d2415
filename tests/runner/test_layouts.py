"""Projects laid out for their language's usual tool play as they are."""

import pytest

from arena.runner import Entrant
from tests.intake.packing import refusal, upload, zipped
from tests.runner.installed import NEEDS
from tests.runner.scripted import deal, house

CPP = {
    "src/app.cpp": '#include <stdio.h>\n#include "plan.h"\nint main() { printf("got %d\\n", plan()); }',
    "include/plan.h": 'extern "C" int plan();',
    "src/plan.c": "int plan(void) { int new = DEPTH; return new; }",
    "tests/check.cpp": "#ifndef X\nint main() {}\n#endif",
}
CMAKE = """file(GLOB C src/*.c)
add_library(core ${C})
target_compile_definitions(core PRIVATE DEPTH=7)
add_executable(app src/app.cpp)
target_link_libraries(app core)"""
MAKE = "OBJS = $(patsubst %.c,%.o,$(wildcard src/*.c))\napp: src/app.o $(OBJS)\n\t$(CXX) -DDEPTH=7 -o $@ $^"
PROJECTS = [
    ("cpp", CPP | {"CMakeLists.txt": CMAKE}),
    ("cpp", CPP | {"Makefile": MAKE}),
    ("rust", {
        "Cargo.toml": '[package]\nname = "my-bot"\nversion = "7.0.0"\nedition = "2021"',
        "src/lib.rs": 'pub const N: &str = env!("CARGO_PKG_VERSION");',
        "src/main.rs": 'fn main() { println!("got {}", my_bot::N); }',
    }),
    ("java", {
        "pom.xml": "<project/>",
        "src/main/java/a/App.java": "package a; public class App { public static void main(String[] s) throws"
        ' Exception { System.out.println("got " + (char) App.class.getResourceAsStream("/n").read()); } }',
        "src/main/resources/n": "7",
        "src/test/java/a/AppTest.java": "import org.junit.Test; class AppTest {}",
    }),
    ("javascript", {"package.json": '{"main": "a/b"}', "a/b.js": "console.log('got 7')", "c.js": "1"}),
    ("python", {"heron/main.py": "from heron.plan import N\nprint('got', N)", "heron/plan.py": "N = 7"}),
    ("python", {"heron/__main__.py": "from .plan import N\nprint('got', N)", "heron/plan.py": "N = 7"}),
    ("python", {"main.py": "from resource import N\nprint('got', N)", "resource.py": "N = 7"}),
    ("python", {"main.py": "import random\nprint('got', random.choice([7]))", "random.py": "1 / 0"}),
]  # fmt: skip


@pytest.mark.parametrize("files", [pytest.param(files, marks=NEEDS[name]) for name, files in PROJECTS])
def test_a_project_is_built_and_started_as_it_is(runner, files):
    bot = Entrant.of("bot", upload(zipped(files)))
    assert "[start] got 7" in runner.play(deal(), [bot, house()])["seats"][0]["log"]


def test_typescript_is_told_to_compile_first_and_its_config_is_not_run():
    assert "Compile it first" in refusal(zipped({"src/main.ts": "1", "jest.config.js": "export default {}"}))
