"""Finds the guards that are more than a plain statement: verdicts, attachments, scopes, constraints and their kin.

search.py is the entry point, and each operator has a file. Their names and idioms are in guards_python.toml.
"""
