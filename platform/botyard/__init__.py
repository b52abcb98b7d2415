"""The Django project, site hosting and the command line. Importing this package imports nothing else."""
