"""The code that runs inside a launcher: a bare interpreter that forks, confines and starts programs.

It is imported there as the top-level package `launcher`, with nothing but the standard library at hand.
"""
