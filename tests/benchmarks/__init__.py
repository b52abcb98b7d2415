"""Run `python -m tests.benchmarks`. docs/performance.md has the results."""
