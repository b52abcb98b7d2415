"""Turns a bot's files into a program that the sandbox can start, once for each content hash."""

import hashlib
import json
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from arena.intake import LANGUAGES, Bundle
from arena.intake.manifest import asks_for_project_build
from arena.intake.params import Params
from arena.runner import builds
from arena.runner.builds import Build
from arena.runner.failures import Fault, FaultKind, HostFailure
from arena.runner.profile import SAMPLER
from arena.runner.toolchains import TOOLCHAINS, Installed, Unavailable
from arena.runner.workspace import install, private_copy, sole_builder
from arena.sandbox import Confinement, Sandbox, Spec

FAILURE_REMEMBERED_S = 600
"""A failed build is not tried again for this long, so a series of matches does not repeat it."""
UNSET = ".unset"
"""The suffix of the warning beside a plain build that left out definitions or features the source tests."""


@dataclass(frozen=True)
class Entrant:
    """A bot to be seated. Its files are fetched only if this workspace has not seen them."""

    name: str
    hash: str
    load: Callable[[], Bundle]
    validated: bool = False
    """It has been built and played before, so a build that fails now is the host's failure."""
    params: Params = field(default_factory=dict, hash=False)
    """Values that replace the defaults in its bot.toml."""
    profiled: bool = False
    """Whether to sample where its time goes. Only a Python bot can be."""
    build: Build = Build.FIRST
    """For a validated bot, the build that passed its validation."""

    @classmethod
    def of(cls, name: str, bundle: Bundle) -> Self:
        return cls(name, bundle.hash, lambda: bundle)


@dataclass(frozen=True)
class Program:
    spec: Spec
    memory_signs: tuple[bytes, ...]
    """What its language prints when it dies for lack of memory."""
    warnings: str = ""
    """What the compiler said, for as long as the bot is not validated."""
    warning_at_fault: str = ""
    """What a validated bot's plain build left unset, which may be why it faults."""
    build: Build | None = None
    """Which build it is, if its language has builds."""


class Programs:
    """A cache in the sandbox's workspace, which any number of processes may share.

    It gives the build that an entrant names. Real matches use `choosing.ChosenPrograms`, which tries it out.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def installed(self, entrant: Entrant) -> Installed:
        return install(self._sandbox.workspace, entrant.hash, entrant.load)

    def prepare(
        self,
        entrant: Entrant,
        game: str,
        memory_mib: int,
        copy_until: ExitStack | None = None,
        bot: Installed | None = None,
    ) -> Program:
        """Raises a `start` Fault if the bot does not build.

        Pass `copy_until` for a bot that will run unconfined. It then runs in a copy, which is removed when
        that stack closes, so that what it writes never reaches the cache.
        Pass `bot` if you have just called `installed`.
        """
        bot = bot or self.installed(entrant)
        toolchain = TOOLCHAINS[bot.language]
        try:
            _ = toolchain.tools
        except Unavailable as error:
            title = LANGUAGES[bot.language].title
            raise HostFailure(f"{title} is unavailable here: {error}. Install {toolchain.install}.") from None

        built, warnings, at_fault, build = bot.folder, "", "", None
        if toolchain.build_flags:
            try:
                built = self._build_for(entrant, bot, game)
            except Fault as fault:
                if entrant.validated:
                    raise HostFailure(f"A validated bot could not be built again. {fault.message}") from fault
                raise
            build = Build(built.name.rpartition("-")[2])
            if not entrant.validated:
                warnings = (built / builds.OUTPUT).read_bytes().decode()
            elif (unset := built.with_suffix(UNSET)).exists():
                at_fault = unset.read_bytes().decode()
        if copy_until:
            bot, built = copy_until.enter_context(private_copy(bot, built))
        spec = toolchain.spec(bot, built, game, memory_mib)
        spec = replace(spec, first_call=SAMPLER) if entrant.profiled else spec
        return Program(spec, toolchain.memory_signs, warnings, at_fault, build)

    def _build_for(self, entrant: Entrant, bot: Installed, game: str) -> Path:
        return self._built(entrant, bot)

    def _built(self, entrant: Entrant, bot: Installed) -> Path:
        """The folder, whose name ends with the build that it holds. `Build.FIRST` has a link to one."""
        toolchain = TOOLCHAINS[bot.language]
        # An unconfined compiler can read files that a confined one cannot, so each has its own build.
        unconfined = self._sandbox.confinement is Confinement.NONE
        key = (builds.VERSION, toolchain.tools.version, toolchain.build_flags, unconfined)
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        built = bot.folder.with_name(f"build-{digest}-{entrant.build}")
        if not built.exists():
            with sole_builder(built.parent):
                if not built.exists():
                    self._build(entrant, bot, built)
        return built.parent / built.readlink() if built.is_symlink() else built

    def _build(self, entrant: Entrant, bot: Installed, built: Path) -> None:
        """Makes `built` appear whole or not at all."""
        failure = built.with_suffix(".failed")
        if not entrant.validated:
            with suppress(FileNotFoundError, ValueError):
                if time.time() - failure.stat().st_mtime < FAILURE_REMEMBERED_S:
                    raise Fault(FaultKind.START, *json.loads(failure.read_bytes()))
        bundle = entrant.load()
        wanted = Build.PROJECT if asks_for_project_build(bundle.files) else entrant.build
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=built.parent) as scratch:
            Path(scratch).chmod(0o755)
            draft = Path(scratch, "draft")
            try:
                recipe = builds.build(self._sandbox, bundle, bot.folder, draft, wanted)
            except Fault as fault:
                if not entrant.validated:
                    failure.write_text(json.dumps([fault.message, fault.detail]))
                raise
            made = built.with_name(built.name.removesuffix(entrant.build) + Build.of(recipe))
            if not made.exists():
                if recipe.unset:
                    made.with_suffix(UNSET).write_bytes(recipe.warning.encode())
                draft.rename(made)
            if made != built:
                built.unlink(missing_ok=True)  # It may link to a build that someone removed.
                built.symlink_to(made.name)
