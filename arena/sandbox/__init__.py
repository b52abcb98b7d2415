"""Starts one confined process. docs/sandbox.md says how it is confined, and where the limits are."""

from arena.sandbox.choice import NoSandbox, choose_confinement, survey
from arena.sandbox.process import Exit, Process
from arena.sandbox.sandbox import Sandbox
from arena.sandbox.spec import Confinement, SandboxError, Scratch, Spec

__all__ = [
    "Confinement",
    "Exit",
    "NoSandbox",
    "Process",
    "Sandbox",
    "SandboxError",
    "Scratch",
    "Spec",
    "choose_confinement",
    "survey",
]
