"""Optional programs that some tests need."""

import shutil

import pytest


def needs(*programs):
    """A mark that skips the test, and says why, unless all these programs are on PATH.

    Use it as `@needs("g++")`, or as `pytest.param(..., marks=needs("rustc"))`.
    """
    absent = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(absent), reason=f"needs {' and '.join(absent)}, not found on PATH")
