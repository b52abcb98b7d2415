"""Benchmarks, apart from the test suite: `python -m tests.benchmarks`. docs/performance.md has the results."""
