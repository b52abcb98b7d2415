"""One module for each command, found by its file name.

A module has a docstring, whose first line `help` lists, `add_arguments(parser)` and `run(args) -> int`.
It is imported only when it runs. To fail, it raises `botyard.errors.CommandError` or `UsageError`. To use the
site's data, it imports models inside `with botyard.hosting.database.database():`.

A module that sets `PASSES_ARGUMENTS_ON = True` gets the arguments that it does not know as `args.rest`.
"""
