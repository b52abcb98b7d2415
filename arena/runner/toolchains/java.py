"""Java bots are compiled by javac and run on its JVM."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from arena.intake import Bundle
from arena.intake.languages import java_outline
from arena.intake.projects.java import resource_folders
from arena.intake.projects.tree import Tree
from arena.runner.toolchains.recipes import Recipe, java_recipes
from arena.runner.toolchains.toolchain import (
    Installed,
    Toolchain,
    Tools,
    Unavailable,
    ask,
    existing,
    locate,
    require,
)
from arena.sandbox import Spec
from arena.sandbox.spec import MIB

YOUNG_MIB = 96
HEAP_SLACK_MIB = 32
"""The old generation alone holds the bot's memory and this, so that one array can take all of it."""
RUNTIME_MIB = 640
"""Address space beside the heap: the class library, compiled code and stacks."""

_MAIN_CLASS = "main-class"
_RESOURCES = "resource-path"
_JVM = (
    "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=1",
    "-XX:-UsePerfData",
    "-XX:CompressedClassSpaceSize=32m",
    "-XX:ReservedCodeCacheSize=48m",
    "-XX:+ExitOnOutOfMemoryError",
    "-Xss8m",
    "-Dfile.encoding=UTF-8",
    "-Djava.security.egd=file:/dev/urandom",  # This source of SecureRandom's seeds never blocks.
)


class Java(Toolchain):
    install = "a JDK, 17 or later: apt install default-jdk-headless, or on macOS brew install openjdk"
    memory_signs = (b"java.lang.OutOfMemoryError", b"insufficient memory for the Java Runtime")
    # Annotation processors would run the author's code. Inline concatenation makes a bot start sooner.
    build_flags = ("-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline")

    def _find(self) -> Tools:
        # What is on the PATH may be macOS's or a version manager's stand-in.
        listing = ask(locate("javac").resolve().with_name("java"), "-XshowSettings:properties", "-version")
        settings = dict(re.findall(r"^ +(java\.[\w.]+) = (.*)$", listing, re.MULTILINE))
        version, home = settings.get("java.version", "0"), Path(settings.get("java.home", "/")).resolve()
        require("Java", version, (17,))
        if not (home / "bin" / "javac").exists():
            raise Unavailable(f"{home} has no javac")
        # Distributions move the JDK's settings to /etc, and its time zones to /usr/share.
        links = (path for part in ("conf", "lib") for path in (home / part).rglob("*") if path.is_symlink())
        moved = [
            link.resolve() for link in links if link.suffix in (".cfg", ".dat", ".security", ".properties")
        ]
        moved += [link.resolve() for link in (home / "conf").rglob("*.policy")]
        readable = existing([home, *(path for path in moved if not path.is_relative_to(home))])
        # The launcher finds its libraries through /proc, which the sandbox hides.
        environment = {"LD_LIBRARY_PATH": f"{home / 'lib' / 'server'}:{home / 'lib'}"}
        return Tools(f"Java {version}", home / "bin" / "java", readable, environment)

    def ceiling_mib(self, memory_mib: int) -> int:
        return memory_mib + HEAP_SLACK_MIB + YOUNG_MIB + RUNTIME_MIB

    def run_flags(self, memory_mib: int) -> tuple[str, ...]:
        heap = memory_mib + HEAP_SLACK_MIB + YOUNG_MIB
        return (f"-Xms{heap}m", f"-Xmx{heap}m", f"-Xmn{YOUNG_MIB}m", *_JVM)

    def recipes(self, bundle: Bundle, out: Path) -> Iterable[Recipe]:
        jvm = [f"-J{flag}" for flag in ("-Xmx1024m", "-XX:TieredStopAtLevel=1", *_JVM)]
        # By default the class path is the bot's folder, where javac would look for plug-ins.
        folders = ["-cp", str(out), "-d", str(out)]
        javac = str(self.tools.program.with_name("javac"))
        return java_recipes(bundle, [javac, *jvm, *self.build_flags, *folders])

    def finish_build(self, bundle: Bundle, out: Path) -> None:
        outline = java_outline(bundle.files[bundle.entry])
        # The file's name is the author's text, and must not pass for one of the JVM's options.
        name = outline.main_type or re.sub(r"[^\w$]", "_", PurePosixPath(bundle.entry).stem)
        (out / _MAIN_CLASS).write_bytes(".".join(filter(None, (outline.package, name))).encode())
        folders = [each for each in resource_folders(Tree(bundle.files), bundle.entry) if ":" not in each]
        (out / _RESOURCES).write_bytes(":".join([".", *folders]).encode())

    def spec(self, bot: Installed, built: Path, game: str, memory_mib: int) -> Spec:
        main = (built / _MAIN_CLASS).read_bytes().decode()
        # The path is relative, because a colon in the workspace's path would split it.
        classes = f"{os.path.relpath(built, bot.folder)}:{(built / _RESOURCES).read_bytes().decode()}"
        return Spec(
            self.ceiling_mib(memory_mib) * MIB,
            bot.folder,
            command=(str(self.tools.program), *self.run_flags(memory_mib), "-cp", classes, main),
            environment=self.tools.environment,
            readable=(built, *self.tools.readable),
        )
