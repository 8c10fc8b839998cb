"""The lists of words and idioms in internal/lang/catalog, which come with the request."""

from __future__ import annotations

import functools
import re


@functools.lru_cache(maxsize=None)
def words(name: str) -> tuple[str, ...]:
    """Splits a name in camel or snake case into lower-case words."""
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


class Entries:
    """One list. `name in entries` looks up a whole name; the methods look up its words."""

    def __init__(self, entries: list[str]) -> None:
        self._names = frozenset(entry for entry in entries if entry[0] != "/")
        patterns = [entry[1:-1] for entry in entries if entry[0] == "/"]
        self._pattern = re.compile("|".join(patterns)) if patterns else None

    def __contains__(self, name: object) -> bool:
        return name in self._names or bool(self._pattern and self._pattern.search(str(name)))

    def paired(self, name: str) -> str:
        """Returns the b of an entry "a:b" whose a is name, or ""."""
        return next((entry[len(name) + 1 :] for entry in self._names if entry.startswith(f"{name}:")), "")

    def within(self, *names: str) -> bool:
        return any(not self._names.isdisjoint(words(name)) for name in names)

    def begins(self, name: str) -> bool:
        return not self._names.isdisjoint(words(name)[:1])

    def ends(self, name: str) -> bool:
        return not self._names.isdisjoint(words(name)[-1:])


# This is empty until the request has been read, so look lists up inside functions.
CATALOG: dict[str, Entries] = {}
