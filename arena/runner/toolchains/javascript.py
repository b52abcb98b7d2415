"""JavaScript bots run on Node.js."""

from math import ceil
from pathlib import Path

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
from arena.sandbox import Spec, runtime
from arena.sandbox.spec import MIB

HEAP_SLACK_MIB = 64
LEAST_RUNTIME_MIB = 1024
"""V8 reserves much more address space than it uses, and each version more than the last."""
GROWTH_MIB = 192
"""A full heap takes this much more address space than its objects do."""
ONE_HELPER_THREAD = "--v8-pool-size=1"

_WHERE_KNOWN = (
    "--disable-wasm-trap-handler",  # Or each WebAssembly memory would reserve 10 GiB of address space.
    "--disable-warning=MODULE_TYPELESS_PACKAGE_JSON",  # It would tell the author to edit a file of ours.
)
_ABOUT = "[process.version, process.execPath, ...process.allowedNodeEnvironmentFlags].join('\\n')"
# It prints the KiB of address space with one worker thread running, or 0 on a system that has no /proc.
_RESERVED = """
new worker_threads.Worker("setTimeout(() => {}, 9000)", { eval: true }).on("online", () => {
  const status = fs.existsSync("/proc/self/status") ? fs.readFileSync("/proc/self/status", "utf8") : "";
  fs.writeSync(1, /VmSize:\\s*(\\d+)/.exec(status)?.[1] ?? "0");
  process.exit();
});
"""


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
        reserved_mib = int(ask(program, ONE_HELPER_THREAD, *flags, "--eval", _RESERVED)) // 1024
        readable = existing([program, *shared])
        return Tools(f"Node.js {version.lstrip('v')}", program, readable, environment, flags, reserved_mib)

    def ceiling_mib(self, memory_mib: int) -> int:
        try:
            # It is rounded up, so that every process on a host arrives at the same ceiling.
            runtime_mib = ceil((self.tools.reserved_mib + GROWTH_MIB) / 128) * 128
        except Unavailable:
            runtime_mib = 0
        return memory_mib + max(runtime_mib, LEAST_RUNTIME_MIB)

    def run_flags(self, memory_mib: int) -> tuple[str, ...]:
        return (f"--max-old-space-size={memory_mib + HEAP_SLACK_MIB}", ONE_HELPER_THREAD)

    def spec(self, bot: Installed, built: Path, game: str, memory_mib: int) -> Spec:
        preload = runtime.python_packages()["bots"] / "node_preload.cjs"
        flags = (*self.run_flags(memory_mib), *self.tools.flags, f"--require={preload}")
        return Spec(
            self.ceiling_mib(memory_mib) * MIB,
            bot.folder,
            command=(str(self.tools.program), *flags, f"./{bot.entry}"),
            environment=self.tools.environment,
            readable=(bot.folder.with_name("package.json"), *self.tools.readable),
        )
