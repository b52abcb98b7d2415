"""The crowd drill: no client, account or upload can hurt the others.

A part is a module with a function `run(drill)` that yields `Figure`s. Add it to `PARTS` in `__main__`.
"""
