"""Runs the operators of this package on one file."""

from __future__ import annotations

from ..sites import Sites
from . import (
    admission,
    attachment,
    clamp,
    constraint,
    denylist,
    dependency,
    exits,
    flags,
    headers,
    narrowing,
    options,
    permissions,
    reasons,
    sanitiser,
    scope,
    shortcut,
    skip,
    sql,
    statement,
    verdict,
)
from .edits import Edits
from .knowledge import Knowledge


def find(sites: Sites, known: Knowledge) -> None:
    """Adds the sites. It runs after every other family, so that it changes none of theirs."""
    edits = Edits(sites)
    operators = (
        statement,
        verdict,
        scope,
        sql,
        narrowing,
        skip,
        attachment,
        permissions,
        dependency,
        constraint,
        options,
        headers,
        denylist,
        sanitiser,
        clamp,
    )
    # The last five look at the refusals that the others have found.
    for operator in (*operators, flags, shortcut, admission, reasons, exits):
        operator.find(edits, known)
