"""Reads a project as its language's usual tool would: which program it makes, and from which files.

Manifests are read as data, and nothing in them is run. They are users' input, so a reader never fails: it
gives what it understood, in bounded time, and the compiler has the last word.
"""
