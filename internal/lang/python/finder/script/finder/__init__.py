"""Finds the mutants of Python files.

search.py is the entry point, and each family of operators has a file. The refusals that are not a single statement
are in guards. Offsets count the characters of Source.text, until search.py turns them into offsets of bytes.
"""
