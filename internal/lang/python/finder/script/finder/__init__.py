"""Finds mutants. Offsets count the characters of Source.text until search.py reports them."""
