"""Makes uploads that 0.1.0 started from their one source file, or from the `main` file nearest the top.

Each answers the start message, often in a roundabout way, and lies among files that look more like the bot.
"""

from pathlib import PurePosixPath

_PY = "input(); print('{\"ready\": true}', flush=True)"
_JS = "process.stdin.once('data', () => { console.log(JSON.stringify({ ready })); process.exit(); });"
_JS = f"const ready = true; {_JS}"
_CPP = 'getchar(); puts("{\\"ready\\": true}");'
_RS = 'std::io::stdin().read_line(&mut String::new()).unwrap(); println!("{{\\"ready\\": true}}");'
_JAVA = 'System.in.read(); System.out.println("{\\"ready\\": true}");'
_STDIO = "#include <cstdio>\n"
_PY_LOOP = {"loop.py": f"def serve():\n    {_PY}\n"}
_JS_LOOP = {"loop.js": f"function serve() {{\n  {_JS}\n}}\nmodule.exports = {{ serve }};\n"}
_JS_HELPER = "exports.score = function () {\n  return 1;\n};\n"
_PY_HELPER = "def score():\n    return 1\n"
_JAVA_MAIN = "public class Main {{ public static void main(String[] a) throws Exception {{ {} }} }}"

# For each ending: the entry file's text, and the files that it needs beside it.
BOTS = {
    ".py": [
        (_PY, {}),
        (f"import unittest\n{_PY}", {}),
        ("from loop import serve\nserve()", _PY_LOOP),
        (f"import loop\n{_PY_HELPER}status = loop.serve()", _PY_LOOP),
        (f"from loop import serve as go\n{_PY_HELPER}_ = go()", _PY_LOOP),
        (f"import loop\n{_PY_HELPER}assert not loop.serve()", _PY_LOOP),
        ("import loop\ndef now(f):\n    f()\n@now\ndef go():\n    loop.serve()", _PY_LOOP),
        ("import loop\nclass Bot:\n    status = loop.serve()", _PY_LOOP),
        ("import loop\nclass Bot:\n    def go():\n        loop.serve()\n    go()", _PY_LOOP),
        (
            "from loop import serve\nclass Bot:\n    A = (1,)\n    def go(self):\n        pass\nserve()",
            _PY_LOOP,
        ),
        ("class Bot:\n    import player", {"player.py": _PY}),
        ("import loop\ndef go(\n    status=loop.serve(),\n):\n    pass", _PY_LOOP),
        ("import loop\ndef go() -> loop.serve():\n    pass", _PY_LOOP),
        ("import loop\nclass Bot:\n    def go(self, status=loop.serve()):\n        pass", _PY_LOOP),
        (
            "import loop\ndef now(f):\n    f()\nclass Bot:\n    @now\n    def go():\n        loop.serve()",
            _PY_LOOP,
        ),
        (
            f"from base import Base\n{_PY_HELPER}class Bot(Base):\n    pass",
            {"base.py": f"class Base:\n    def __init_subclass__(cls):\n        {_PY}"},
        ),
        (
            f"from base import Kind\n{_PY_HELPER}class Bot(metaclass=Kind):\n    pass",
            {"base.py": f"class Kind(type):\n    def __init__(*_):\n        {_PY}"},
        ),
        (f"{_PY_HELPER}import player", {"player.py": _PY}),
        (f"{_PY_HELPER}import brain", {"brain/__init__.py": "from . import talk", "brain/talk.py": _PY}),
        (f"{_PY_HELPER}m = __import__('pla' + 'yer')", {"player.py": _PY}),
        (f"from bots.kit import run\n{_PY_HELPER}done: None = run(score)", {}),
        (f'"""Use it so:\n\nfrom heron.plan import N\n"""\n{_PY}', {"plan.py": "", "__init__.py": ""}),
        (f"if False:\n    from heron.plan import N\n{_PY}", {"plan.py": "", "__init__.py": ""}),
        (f"def train():\n    import heron.plan\n{_PY}", {"plan.py": ""}),
        (
            f"import sys, plan\nsys.modules['heron'] = plan\nfrom heron import N\n{_PY}",
            {"plan.py": "N = 1"},
        ),
        (
            f"def train():\n    from . import plan\nimport statistics\nstatistics.OWN\n{_PY}",
            {"statistics.py": "OWN = 1", "__init__.py": "1 / 0"},
        ),
    ],
    ".js": [
        (_JS, {}),
        (f"require('node:test');\n{_JS}", {}),
        ("require('./loop').serve();", _JS_LOOP),
        (f"{_JS_HELPER}const bot = require('./loop').serve();", _JS_LOOP),
        (f"const {{ serve }} = require('./loop');\n{_JS_HELPER}  serve();", _JS_LOOP),
        (f"const {{ serve: go }} = require('./loop');\n{_JS_HELPER}const t = setTimeout(go);", _JS_LOOP),
        (f"{_JS_HELPER}const player = require('./my-player');", {"my-player.js": _JS}),
        (f"{_JS_HELPER}const brain = require('./brain');", {"brain/index.js": _JS}),
        (f"{_JS_HELPER}class Bot {{\n  static status = require('./loop').serve();\n}}", _JS_LOOP),
        ("exports.a=()=>{require('./loop').serve()};exports.a()", _JS_LOOP),
        (f"{_JS_HELPER}const bot = require('talker');", {"/node_modules/talker/index.js": _JS}),
    ],
    ".cpp": [
        (f"{_STDIO}int main() {{ {_CPP} }}", {}),
        (f"{_STDIO}// It needs no gtest.\nint main() {{ {_CPP} }}", {}),
        ('#include "loop.h"\nint main() { serve(); }', {"loop.h": f"{_STDIO}void serve() {{ {_CPP} }}"}),
        ("void serve();\nint main() { serve(); }", {"/lib/talk.cpp": f"{_STDIO}void serve() {{ {_CPP} }}"}),
        ('#include "kit.hpp"\nint main() { play(); }', {"kit.hpp": f"{_STDIO}void play() {{ {_CPP} }}"}),
        (
            '#include "all.h"\nint main() { run(); }',
            {"all.h": '#include "kit.hpp"', "kit.hpp": f"{_STDIO}void run() {{ {_CPP} }}"},
        ),
        ('#include "player.cpp"', {"player.cpp": f"{_STDIO}int main() {{ {_CPP} }}"}),
    ],
    ".rs": [
        (f"fn main() {{ {_RS} }}", {}),
        (f"fn main() {{ {_RS} }}\n#[test] fn works() {{}}", {}),
        ("mod talk;\nfn main() { talk::serve() }", {"talk.rs": f"pub fn serve() {{ {_RS} }}"}),
        ("mod talk;\nuse talk::main;", {"talk/mod.rs": f"pub fn main() {{ {_RS} }}"}),
    ],
    ".java": [
        (_JAVA_MAIN.format(_JAVA), {}),
        ("// It needs no junit.\n" + _JAVA_MAIN.format(_JAVA), {}),
        (
            _JAVA_MAIN.format("new Talk();"),
            {"/lib/Parts.java": f"class Talk {{ Talk() throws Exception {{ {_JAVA} }} }}"},
        ),
    ],
}
RIVALS = [
    {"__main__.py": _PY},
    {"agent.py": _PY, "pyproject.toml": '[project.scripts]\nbot = "agent:go"'},
    {"index.js": _JS},
    {"cli.js": _JS, "package.json": '{"main": "cli.js"}'},
    {"src/bot.cpp": f"{_STDIO}int main() {{ {_CPP} }}", "Makefile": "bot: src/bot.o"},
    {"app.cpp": f"{_STDIO}int main() {{ {_CPP} }}", "CMakeLists.txt": "add_executable(bot app.cpp)"},
    {"src/bin/bot.rs": f"fn main() {{ {_RS} }}", "Cargo.toml": '[package]\nname = "bot"'},
    {"App.java": _JAVA_MAIN.format(_JAVA).replace("Main", "App"), "pom.xml": "<mainClass>App</mainClass>"},
    {"eslint.config.js": "module.exports = {};"},
]
FOLDERS = ["", "", "src/", "test/", "tests/", "spec/", "bench/", "tools/", "scripts/", "old/", "examples/"]
OTHER_NAMES = ["player", "kit", "test_bot", "bot.config", "gulpfile"]


def earlier_upload(rng):
    """Gives the files, and the path of the entry file."""
    ending = rng.choice(list(BOTS))
    text, needs = rng.choice(BOTS[ending])
    folder = rng.choice(FOLDERS)
    files = {path[1:] if path[0] == "/" else folder + path: each for path, each in needs.items()}
    is_alone = not any(PurePosixPath(path).suffix in BOTS for path in files if "node_modules" not in path)
    name = "Main" if ending == ".java" else "main"
    if is_alone and ending != ".java" and rng.random() < 0.3:
        name = rng.choice(OTHER_NAMES)
    else:
        for rival in rng.sample(RIVALS, rng.randint(1, 3)):
            files = rival | files
    files |= {"notes.txt": "", folder + name + ending: text}
    files |= rng.choice([{}, {"viewer/chart.ts": "let n: number;"}])
    wrapper = rng.choice(["", "heron/"])
    return {wrapper + path: each for path, each in files.items()}, folder + name + ending
