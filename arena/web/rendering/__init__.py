"""Prepares what templates and responses show: charts, brackets, rules pages and downloads."""
