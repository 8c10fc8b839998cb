"""Runs the operators of this package on one file."""

from __future__ import annotations

from ..sites import Sites
from . import admission, attachment, constraint, dependency, sanitiser, scope, shortcut, skip, statement, verdict
from .edits import Edits
from .knowledge import Knowledge


def find(sites: Sites, known: Knowledge) -> None:
    """Adds the sites. It runs after every other family, so that it changes none of theirs."""
    edits = Edits(sites)
    # shortcut comes after the others, since it looks for the refusals that follow an early yes.
    for operator in (statement, verdict, scope, skip, attachment, dependency, constraint, sanitiser, shortcut):
        operator.find(edits, known)
    # This takes only the conditions that no mutant above lets a caller past.
    admission.find(edits, known)
