"""Test parameters that are skipped, with the reason, where a language's toolchain is absent."""

import pytest

from tests.programs import needs

NEEDS = {
    "python": needs(),
    "cpp": needs("g++"),
    "rust": needs("rustc", "cc"),
    "javascript": needs("node"),
    "java": needs("javac"),
}
EACH_LANGUAGE = [pytest.param(language, marks=mark) for language, mark in NEEDS.items()]
