"""Optional programs that some tests need, and `--no-skips` for where they must all be there."""

import shutil

import pytest


def needs(*programs):
    """A mark that skips the test, and says why, unless all these programs are on PATH.

    Use it as `@needs("g++")`, or as `pytest.param(..., marks=needs("rustc"))`.
    """
    absent = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(absent), reason=f"needs {' and '.join(absent)}, not found on PATH")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _refuse_skip((yield), collector.config)


def _refuse_skip(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"--no-skips forbids this. {report.longrepr[2]}"
    return report
