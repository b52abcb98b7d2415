"""Tells a bot's author what ran, where it stopped, and which rule it probably met.

Advice is a guess from what the bot printed and from its source. It goes only in the private log, and
plays no part in deciding whose fault a failure is.
"""

import re
import signal
import sys
from collections.abc import Callable
from pathlib import PurePosixPath

from arena.intake import LANGUAGES
from arena.intake.errors import listed, shown
from arena.intake.languages import language_of
from arena.runner.evidence import Ending, Evidence, is_authors
from arena.sandbox.launcher.confine import STACK, THREADS
from arena.sandbox.runtime import PYTHON_PACKAGES
from arena.sandbox.spec import MIB

Rule = Callable[[Evidence], str | None]


def advise(bot: Evidence) -> list[str]:
    """Lines for the log: what ran, the author's last line, and the first rule that fits."""
    rules = BUILD_RULES if bot.ending is Ending.NOT_BUILT else RUN_RULES
    rule = next(filter(None, (rule(bot) for rule in rules)), None)
    return [line for line in (_what_ran(bot), _own_line(bot), rule) if line]


def _what_ran(bot: Evidence) -> str:
    verb = "built" if bot.ending is Ending.NOT_BUILT else "run"
    sentence = f"The entry file is {shown(bot.entry)}, which was {verb} as {LANGUAGES[bot.language].title}."
    others = [
        path
        for path in bot.files
        if path != bot.entry
        and language_of(path)
        and is_authors(path)
        and PurePosixPath(path).stem.lower() in ("main", "__main__", "index")
    ]
    if not others:
        return sentence
    return (
        f"{sentence} The bot also has {listed(others)}. "
        f'To choose another, name it in a file called bot.toml: entry = "{shown(others[0])}"'
    )


# A frame of a stack trace: a file and a line number.
_FRAMES = {
    "python": r'^ +File "(.+)", line (\d{1,7})',
    "javascript": r"^(?: +at (?:[^(\n]*\(|async )?)?(?:file://)?(/.+?):(\d{1,7})(?::\d+\)?(?: \{)?)?$",
    "java": r"^\tat [^/(\n]+\((.+):(\d{1,7})\)$",
    "rust": r"(?:panicked at |', )(.+?):(\d{1,7}):\d+:?$",
}
_BOT_FOLDER = re.compile(r"^/.*/([0-9a-f]{64}|draft-\w+)/bot/|^\./")


def _own_line(bot: Evidence) -> str | None:
    """The innermost frame that lies in the author's own source."""
    if bot.status is None or bot.language not in _FRAMES:
        return None
    frames = re.findall(_FRAMES[bot.language], bot.output, re.MULTILINE)
    for place, number in reversed(frames) if bot.language == "python" else frames:
        name = _BOT_FOLDER.sub("", place)
        # Java gives a file's name without its folder.
        for path in (name, *(path for path in bot.files if path.endswith(f"/{name}"))):
            lines = bot.files.get(path, "").split("\n")
            if 0 < int(number) <= len(lines) and (line := lines[int(number) - 1].strip()):
                return f"It stopped at {shown(path)}, line {number}: {line:.160}"
    return None


def _taken_name(bot: Evidence) -> str | None:
    if bot.language != "python" or not bot.said(r"^(Import|ModuleNotFound|Attribute)Error|not callable"):
        return None
    for path in bot.files:
        beside_entry = path.removeprefix(f"{PurePosixPath(bot.entry).parent}/")
        name = beside_entry.partition("/")[0].removesuffix(".py")
        taken = name in PYTHON_PACKAGES or name in sys.stdlib_module_names
        if taken and path.endswith(".py") and bot.said(rf"(from|module|named) '{name}['.]"):
            owner = "the standard library" if name in sys.stdlib_module_names else "a package of Botyard's"
            own = f"folder {name}/" if "/" in beside_entry else f"file {name}.py"
            return f"The module name {name} is taken by {owner}: rename your {own}, and its imports."
    return None


# What each language says of a package that is missing, and what bots have.
_PACKAGES = {
    "python": (
        r"^ModuleNotFoundError",
        "Bots can import only their own files, the standard library, numpy, orjson, engines, bots.kit and "
        "the packages on the site's Languages page: requirements.txt is not read. To have those "
        "packages on your own machine, set BOTYARD_BOT_PACKAGES.",
    ),
    "javascript": (
        r"Cannot find (module|package) '[^./]",
        "Bots have only Node's built-in modules and the files that they upload: npm is not run, so "
        "upload node_modules with any package that you need.",
    ),
    "rust": (
        r"(undeclared|unlinked|missing|can't find) crate|no external crate",
        "Bots have only Rust's standard library, std: Cargo is not run, so no other crate or package "
        "is there unless you copy its source into the bot.",
    ),
    "java": (
        r"error: package \S+ does not exist|NoClassDefFoundError: \S+$|ClassNotFoundException",
        "Bots have only the packages of Java's standard library: Maven and Gradle are not run, and jars "
        "are not used, so copy the source of any other into the bot.",
    ),
    "cpp": (
        r"fatal error: .{1,300}(No such file or directory|file not found)",
        "Bots have only the C++ standard library and the files that they upload: no other package is "
        "installed, so copy any header that you need into the bot.",
    ),
}


def _packages(bot: Evidence) -> str | None:
    sign, sentence = _PACKAGES[bot.language]
    return sentence if bot.said(sign) else None


def _module_type(bot: Evidence) -> str | None:
    sign = r"in ES module scope|provide an export named|import statement outside|ERR_REQUIRE_ESM"
    if bot.language == "javascript" and bot.said(sign):
        return (
            'Where package.json has "type": "module", a .js file uses import and export, and elsewhere '
            "require: rename a file that differs to .cjs or .mjs, as with the starter's kit.cjs."
        )
    return None


_STACKS = {
    "python": "Python allows 1,000 nested calls until sys.setrecursionlimit raises that, and the stack's "
    "size cannot be changed: recurse less deeply, or in a thread started after threading.stack_size.",
    "javascript": "Node's stack is about 1 MiB, or some 10,000 nested calls: recurse less deeply, "
    "or use a loop.",
}
_STACK = (
    f"The stack is {STACK // MIB} MiB, and cannot be enlarged: keep large arrays on the heap, and recurse "
    "less deeply or in a thread with a larger stack."
)


def _stack(bot: Evidence) -> str | None:
    if bot.said(r"^RecursionError|Maximum call stack|StackOverflowError|overflowed its stack|RLIMIT_STACK"):
        return _STACKS.get(bot.language, _STACK)
    return None


def _segmentation_fault(bot: Evidence) -> str | None:
    if bot.status == -signal.SIGSEGV:
        return f"A segmentation fault comes from a bad pointer or index, or from a full stack. {_STACK}"
    return None


_NOT_IMPLEMENTED = r"Function not implemented|ENOSYS"
_REFUSED = rf"{_NOT_IMPLEMENTED}|Permission denied|No such file or directory"
_STARTS_A_PROCESS = (
    r"\b(fork|popen|system|exec[lv]p?e?|execSync|spawn|spawnSync|posix_spawn)\b|subprocess|child_process"
    r"|Cannot run program|Command::new"
)


def _failed_silently(bot: Evidence, call: str) -> bool:
    """C's functions fail without a word, so a call in the source is the only sign."""
    explained = bot.said(r"std::(out_of_range|invalid_argument|bad_)|Assertion")
    return bot.language == "cpp" and bool(bot.status) and not explained and bot.wrote(call)


def _processes(bot: Evidence) -> str | None:
    by_pool = bot.said(r'File ".*/multiprocessing/') and bot.said(_REFUSED)
    by_call = bot.said(_NOT_IMPLEMENTED) and (bot.said(_STARTS_A_PROCESS) or bot.wrote(_STARTS_A_PROCESS))
    silently = _failed_silently(bot, r"\b(fork|popen|system) ?\(")
    if bot.confined and (by_pool or by_call or silently):
        python = bot.language == "python"
        how = ": use concurrent.futures.ThreadPoolExecutor, not multiprocessing" if python else ""
        return f"Bots cannot start processes, but may use up to {THREADS} threads{how}."
    return None


def _network(bot: Evidence) -> str | None:
    sign = r"Network is down|ENETDOWN|getaddrinfo|gaierror|name resolution|UnknownHostException"
    if bot.confined and (bot.said(sign) or _failed_silently(bot, r"\bsocket ?\(")):
        return "Bots cannot use the network: put all that the bot needs in its upload."
    return None


def _standard_streams(bot: Evidence) -> str | None:
    if bot.confined and bot.said(r"/dev/std(in|out|err)"):
        return "Bots cannot open /dev/stdin, /dev/stdout or /dev/stderr: use the language's standard streams."
    return None


def _writing(bot: Evidence) -> str | None:
    refused = bot.said(
        r"Read-only file system|EROFS|Permission denied|EACCES|AccessDeniedException"
        r"|No usable temporary directory|unable to open database file|readonly database"
    )
    # C++ gives a null pointer or a failed stream, and says nothing of the cause.
    silently = bot.language == "cpp" and (
        (bot.status == -signal.SIGSEGV and bot.wrote(r'\bfopen ?\(.{1,200}, ?"[wa]'))
        or (bot.wrote(r'ofstream|\bf(re)?open ?\(.{1,200}, ?"[wa]') and bot.said(r"(?i)open|writ|file|ios"))
    )
    if bot.confined and (refused or silently):
        return "Bots cannot write files, or read any outside their folder: print instead, to this log."
    return None


def _missing_file(bot: Evidence) -> str | None:
    if bot.said(r"No such file or directory|ENOENT|NoSuchFileException|Cannot find module"):
        return "A bot runs at the top of its folder, has only the files in its upload, and can write none."
    return None


def _other_system_call(bot: Evidence) -> str | None:
    if bot.confined and bot.said(_NOT_IMPLEMENTED):
        return "The sandbox refused a system call: docs/sandbox.md lists what bots cannot do."
    return None


_READS_INPUT = r"(?i:stdin)|\binput\(|\bcin\b|System\.in\b|readline|scanf|readSync|readFileSync\(0"
_USES_KIT = r"bots\.kit|import kit|kit\.(hpp|c?js)|mod kit|Kit\.run"
_CALLS_RUN = {
    "python": "run(choose), from bots.kit,",
    "rust": "kit::run(choose) in main,",
    "java": "Kit.run(Main::choose) in main,",
    "cpp": "run(choose) in main,",
    "javascript": "run(choose), from the starter's kit,",
}


def _reads_its_own_input(bot: Evidence) -> bool:
    """The kits always answer the start message, so only such a bot can get the protocol wrong."""
    return bot.wrote(_READS_INPUT) and not bot.wrote(_USES_KIT)


def _no_run(bot: Evidence) -> str | None:
    no_main = bot.said(
        r"undefined reference to .main'|`main` function not found|Main method (not found|is not static)"
    )
    did_nothing = bot.ending is Ending.EXITED_AT_START and bot.status == 0 and not _reads_its_own_input(bot)
    if no_main or did_nothing:
        return f"Nothing started the bot: the entry file must call {_CALLS_RUN[bot.language]} to play."
    return None


def _protocol(bot: Evidence) -> str | None:
    unanswered = bot.ending is Ending.WAITED_AT_START or bot.status == 0
    misread = bot.said(r'\{"type":"start"|^EOFError|^KeyError|InputMismatchException|ParseIntError')
    if bot.ending is not Ending.EXITED_LATER and _reads_its_own_input(bot) and (unanswered or misread):
        return 'A bot reads one line of JSON at a time, and answers the start message with {"ready": true}.'
    return None


BUILD_RULES: tuple[Rule, ...] = (_packages, _no_run)
RUN_RULES: tuple[Rule, ...] = (
    _taken_name,
    _packages,
    _module_type,
    _stack,
    _network,
    _processes,
    _standard_streams,
    _writing,
    _segmentation_fault,
    _missing_file,
    _other_system_call,
    _no_run,
    _protocol,
)
"""The most specific come first, since only the first that fits is given."""
