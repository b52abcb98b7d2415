"""JavaScript bots run on Node.js."""

from pathlib import Path

from arena.runner.toolchains.toolchain import Installed, Toolchain, Tools, ask, existing, locate, require
from arena.sandbox import Spec
from arena.sandbox.spec import MIB

HEAP_SLACK_MIB = 64
RUNTIME_MIB = 1024
"""V8 reserves much more address space than it uses."""

_WHERE_KNOWN = (
    "--disable-wasm-trap-handler",  # Or each WebAssembly memory would reserve 10 GiB of address space.
    "--disable-warning=MODULE_TYPELESS_PACKAGE_JSON",  # It would tell the author to edit a file of ours.
)
_ABOUT = "[process.version, process.execPath, ...process.allowedNodeEnvironmentFlags].join('\\n')"


class JavaScript(Toolchain):
    install = "Node.js 18 or later: apt install nodejs, or on macOS brew install node"
    memory_signs = (b"out of memory", b"OutOfMemory", b"allocation failed", b"std::bad_alloc")

    def _find(self) -> Tools:
        # What is on the PATH may be a version manager's stand-in.
        version, path, *known = ask(locate("node"), "--print", _ABOUT).split("\n")
        require("node", version, (18,))
        program = Path(path).resolve()
        prefix = program.parent.parent
        # Distributions keep parts of Node's own library in share/.
        shared = [prefix / "lib", prefix / "share" / "nodejs", prefix / "share" / "icu"]
        environment = {} if prefix == Path("/usr") else {"LD_LIBRARY_PATH": str(prefix / "lib")}
        flags = tuple(flag for flag in _WHERE_KNOWN if flag.partition("=")[0] in known)
        return Tools(
            f"Node.js {version.lstrip('v')}", program, existing([program, *shared]), environment, flags
        )

    def ceiling_mib(self, memory_mib: int) -> int:
        return memory_mib + RUNTIME_MIB

    def run_flags(self, memory_mib: int) -> tuple[str, ...]:
        return (f"--max-old-space-size={memory_mib + HEAP_SLACK_MIB}", "--v8-pool-size=1")

    def spec(self, bot: Installed, built: Path, game: str, memory_mib: int) -> Spec:
        flags = (*self.run_flags(memory_mib), *self.tools.flags)
        return Spec(
            self.ceiling_mib(memory_mib) * MIB,
            bot.folder,
            command=(str(self.tools.program), *flags, f"./{bot.entry}"),
            environment=self.tools.environment,
            readable=(bot.folder.with_name("package.json"), *self.tools.readable),
        )
