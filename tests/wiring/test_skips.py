import subprocess
import sys

import pytest

from tests.stack import ROOT


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--no-skips"], 1)])
def test_an_absent_program_skips_with_a_reason_except_where_skips_are_forbidden(
    options, status, tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)  # CI sets --no-skips there.
    test = tmp_path / "test_it.py"
    test.write_text("from tests.programs import needs\n@needs('sh', 'no-such-cc')\ndef test_it(): pass\n")
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", *options, test]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == status
    assert "needs no-such-cc, not found on PATH" in ran.stdout
