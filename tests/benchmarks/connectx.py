"""The rows of `local` that compare `play` with `connectx`, in a third of its time."""

from tests.benchmarks import local


def measure():
    return local.measure(variants=False)
