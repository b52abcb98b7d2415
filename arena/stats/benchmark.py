"""Keeps `python -m arena.stats.benchmark` working in a checkout. See tests/benchmarks/ratings.py."""

import runpy

if __name__ == "__main__":
    runpy.run_module("tests.benchmarks.ratings", run_name="__main__", alter_sys=True)
