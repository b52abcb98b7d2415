"""Small bots in each language, built and started under each kind of confinement."""

import io
import shutil
from pathlib import Path

import pytest

from arena.intake import from_upload
from arena.runner import Entrant, HostFailure, Runner
from arena.runner.builds import BUILD_LIMITS
from arena.runner.languages import describe_language, describe_languages
from arena.runner.toolchains import TOOLCHAINS, javascript
from arena.runner.toolchains.native import Cpp
from arena.sandbox import Confinement, choose_confinement
from botyard.cli import main
from botyard.commands import doctor
from tests.intake.packing import upload, zipped
from tests.runner.installed import EACH_LANGUAGE, NEEDS
from tests.runner.scripted import deal, house
from tests.sandbox.running import require

# Each bot is several files. It prints its data file from a thread, and then goes by its seat: 0 crashes;
# 1 holds 512 MiB in one piece; 2 asks for 300 MB in small pieces; 3 asks for 1 GiB at once.
BOTS = {
    "cpp": {
        "main.cpp": r"""
            #include <cstdio>
            #include <cstdlib>
            #include <cstring>
            #include <pthread.h>
            #include "lib/greet.h"
            #include "pasted.cpp"
            int main() {
                pthread_t thread;
                pthread_create(&thread, nullptr, greet, nullptr);
                pthread_join(thread, nullptr);
                int seat = read_seat();
                if (seat == 0) abort();
                if (seat == 2) for (int i = 0; i < 30000; i++) hold(10000);
                else hold(seat == 1 ? 512 << 20 : 1 << 30);
                puts("held");
            }
            """,
        "pasted.cpp": r"""
            char line[65536], *volatile kept;
            void hold(int size) { kept = new char[size]; memset(kept, 1, size); }
            int read_seat() { return atoi(strstr(fgets(line, sizeof line, stdin), "\"seat\":") + 7); }
            """,
        "lib/greet.h": "void* greet(void*);",
        "lib/greet.cc": r"""
            #include <cstdio>
            #include "lib/greet.h"
            void* greet(void*) {
                char text[20];
            #ifdef __OPTIMIZE__
                fprintf(stderr, "%s\n", fgets(text, 20, fopen("data/é.txt", "r")));
            #endif
                return nullptr;
            }
            """,
        "tests/check.cpp": "int main() {}",
    },
    "rust": {
        "src/main.rs": r"""
            mod greet;
            fn main() {
                std::thread::spawn(greet::greet).join().unwrap();
                let line = std::io::stdin().lines().next().unwrap().unwrap();
                let (count, size) = match &line.split("\"seat\":").nth(1).unwrap()[..1] {
                    "1" => (1, 512 << 20), "2" => (30000, 10000), "3" => (1, 1 << 30), _ => panic!(),
                };
                for _ in 0..count { unsafe { std::ptr::read_volatile(&vec![1u8; size].leak()) }; }
                println!("held");
            }
            """,
        "src/greet.rs": r"""
            pub fn greet() {
                if !cfg!(debug_assertions) { println!("{}", std::fs::read_to_string("data/é.txt").unwrap()) }
            }
            """,
    },
    "javascript": {
        "main.js": r"""
            const fs = require("fs");
            import("./lib/greet.mjs").then(() => {
                const buffer = Buffer.alloc(65536), kept = [];
                const { seat } = JSON.parse(buffer.toString("utf8", 0, fs.readSync(0, buffer)));
                if (seat === 0) null.crash;
                if (seat === 2) for (let i = 0; i < 30000; i++) kept.push(new Array(1250).fill(0.5));
                else new Uint8Array(seat === 1 ? 512 << 20 : 1 << 30).fill(1);
                console.log("held");
            });
            """,
        "lib/greet.mjs": 'import fs from "fs/promises"; console.log("" + await fs.readFile("data/é.txt"));',
    },
    "java": {
        "src/my/bot/Main.java": r"""
            package my.bot;
            public class Main {
                public static void main(String[] args) throws Exception {
                    java.util.concurrent.ForkJoinPool.commonPool().submit(new my.Greet()).get();
                    char seat = new java.util.Scanner(System.in).nextLine().split("\"seat\":")[1].charAt(0);
                    for (int i = 0; i < 16; i++) new java.util.Timer(true);  // Each has a thread.
                    if (seat == '0') throw new IllegalStateException();
                    int size = seat == '1' ? 512 << 20 : 1 << 30;
                    Object kept = seat == '2' ? new byte[30000][10000] : new byte[size];
                    System.out.println("held");
                }
            }
            """,
        "src/my/Greet.java": r"""
            package my;
            import java.nio.file.*;
            public class Greet implements java.util.concurrent.Callable<Object> {
                public Object call() throws Exception {
                    System.out.println(Files.readString(Path.of("data/é.txt")));
                    return java.util.UUID.randomUUID() + " " + java.time.ZonedDateTime.now();
                }
            }
            """,
    },
}
NOT_PYTHON = [each for each in EACH_LANGUAGE if each.values[0] in BOTS]


def bot(language):
    return Entrant.of(language, upload(zipped(BOTS[language] | {"data/é.txt": "bonjour à tous"})))


def seated(runner, entrant, seat=0, **clock):
    quitter = Entrant.of("quitter", upload(b"pass", "main.py"))
    return runner.play(deal(**clock), [*[quitter] * seat, entrant, quitter])["seats"][seat]


@pytest.mark.parametrize("confinement", Confinement)
@pytest.mark.parametrize("language", NOT_PYTHON)
def test_a_bot_of_several_files_is_built_and_reads_its_data(runner, tmp_path, language, confinement):
    with Runner(tmp_path / "bots: é", require(confinement)) as other:
        chosen = runner if confinement is choose_confinement() else other  # Spares a build.
        seat = seated(chosen, bot(language))
    assert "bonjour à tous" in seat["log"]
    assert "without replying" in seat["fault"]["message"], "a crash is no memory fault and no timeout"


@pytest.mark.parametrize("language", NOT_PYTHON)
def test_a_bot_can_use_its_512_mib(runner, language):
    seat = seated(runner, bot(language), seat=1)
    assert "[start] held\n" in seat["log"]
    assert seat["peak_memory_kib"] > 512 * 1024


@pytest.mark.parametrize("number", [2, 3], ids=["small pieces", "large pieces"])
@pytest.mark.parametrize("language", NOT_PYTHON)
def test_running_out_of_memory_is_told_from_a_crash(runner, language, number):
    seat = seated(runner, bot(language), number, memory_mib=32)
    assert seat["fault"]["kind"] == "memory", seat["log"]
    assert seat["peak_memory_kib"] < TOOLCHAINS[language].ceiling_mib(32) * 1024


@NEEDS["cpp"]
def test_global_arrays_that_do_not_fit_are_a_memory_fault(runner):
    entrant = Entrant.of(
        "big", upload(b"volatile char table[200 << 20]; int main() { return table[7] + 3; }", "a.cpp")
    )
    assert seated(runner, entrant, memory_mib=64)["fault"]["kind"] == "memory"
    assert "status 3" in seated(runner, entrant, memory_mib=200)["log"]


@pytest.fixture
def bare_host(monkeypatch, tmp_path):
    """A host with no compilers, but for a `node` that is broken."""
    (tmp_path / "node").write_text("#!/bin/sh\necho 'No version is set.' >&2; exit 1")
    (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    for toolchain in TOOLCHAINS.values():
        monkeypatch.setattr(toolchain, "_found", None)


def test_a_missing_or_broken_toolchain_is_listed_with_what_to_install(bare_host):
    python, cpp, rust, javascript, java = describe_languages()
    assert [each.available for each in (python, cpp, rust, javascript, java)] == [
        True,
        False,
        False,
        False,
        False,
    ]
    assert (cpp.problem, "apt install g++" in cpp.install) == ("g++ was not found", True)
    assert javascript.problem.endswith("No version is set")


def test_a_missing_toolchain_is_the_hosts_failure(bare_host, tmp_path):
    with (
        Runner(tmp_path / "bots", Confinement.NONE) as runner,
        pytest.raises(HostFailure, match=r"Rust .* rustup"),
    ):
        runner.play(deal(), [bot("rust"), house()])


def test_doctor_shows_every_language(capsys):
    main(["doctor"])
    shown = capsys.readouterr().out
    for language in describe_languages():
        assert f"{language.title:<12}{language.version or 'unavailable'}" in shown
        assert (f"{language.title:<12}works" in shown) == language.available


@NEEDS["cpp"]
def test_doctor_fails_for_a_compiler_that_answers_but_cannot_build(capsys, monkeypatch):
    monkeypatch.setattr(doctor, "describe_languages", lambda: [describe_language("cpp")])
    monkeypatch.setattr(TOOLCHAINS["cpp"], "build_flags", ("-fno-such-option",))
    assert main(["doctor"]) == 1
    assert "no-such-option" in capsys.readouterr().out.partition("C++         no:")[2]


@NEEDS["cpp"]
def test_a_compilers_helper_is_found_behind_dots_and_links(tmp_path, monkeypatch):
    """conda-forge's g++ is laid out like this."""
    prefix = tmp_path / "prefix"
    for folder in ("bin", "lib/gcc/1", "lib/tools"):
        (prefix / folder).mkdir(parents=True)
    shutil.copy(shutil.which("as"), prefix / "bin/its-own-as")
    (prefix / "lib/tools/as").symlink_to("../../bin/its-own-as")
    monkeypatch.setenv("COMPILER_PATH", f"{prefix}/lib/gcc/1/../../tools")
    readable = Cpp().tools.readable
    assert prefix / "bin/its-own-as" in readable
    assert [path for path in readable if ".." in path.parts] == []


@NEEDS["javascript"]
def test_a_javascript_bot_can_fill_its_heap_beside_a_worker_thread(runner):
    source = b"""
        const { Worker } = require("worker_threads");
        new Worker("setTimeout(() => {}, 9000)", { eval: true }).on("online", () => {
          const held = Array.from({ length: 500 }, () => new Array(131072).fill(0.5));
          require("fs").writeSync(2, `held ${held.length}\\n`);
          process.exit();
        });
    """
    seat = seated(runner, Entrant.of("heap", from_upload("main.js", io.BytesIO(source))))
    assert "held 500" in seat["log"]


def test_the_manual_gives_the_flags_and_limits_in_force():
    manual = (Path(__file__).parents[2] / "docs" / "bots.md").read_text()
    for name, toolchain in TOOLCHAINS.items():
        assert " ".join(toolchain.build_flags) in manual
        assert name in ("python", "javascript") or f"| {toolchain.ceiling_mib(512)} MiB |" in manual
    assert f"+ {javascript.GROWTH_MIB} MiB | At least {512 + javascript.LEAST_RUNTIME_MIB} MiB |" in manual
    for limit in ("{cpu_s} s |", "{memory_mib} MiB |", "{processes} |", "{disk_mib} MiB and"):
        assert "| " + limit.format(**vars(BUILD_LIMITS)) in manual
