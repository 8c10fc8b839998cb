"""Runs as any process of the private virtual environment starts, even under `python -I`.

It adds the packages of the user's environment, and redirects every import of
the project (through a .pth file, an editable install or an installed copy) to the mirror.
"""

from __future__ import annotations

import os
import site
import sys

TYPE_CHECKING = False  # importing typing would slow every child process
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any, Sequence

# The keys are those of the Go type settings.
settings: dict[str, Any] = {}


def within(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def installed(path: str) -> bool:
    return any(within(folder, path) for folder in settings["Sites"])


def mirrored(path: str) -> str:
    """Returns the mirror's counterpart of a path in the user's tree, or else the path."""
    if not os.path.isabs(path) or within(settings["Scratch"], path):
        return path
    real = os.path.realpath(path)
    if not within(settings["Root"], real) or any(within(folder, real) for folder in settings["Foreign"]):
        return path
    return os.path.normpath(os.path.join(settings["Mirror"], os.path.relpath(real, settings["Root"])))


def is_copy(name: str, origin: str) -> bool:
    """Whether an installed module is a copy of the project's. A package never matches a single-file module."""
    ours = settings["Modules"].get(name)
    return ours is not None and ours.endswith("__init__.py") == origin.endswith("__init__.py")


class Redirect:
    """Finds a module of the project as the other finders would, but in the mirror."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        if name.rpartition(".")[2] not in settings["Names"] and name not in settings["Modules"]:
            return None
        spec = None
        for finder in sys.meta_path:
            # Skip pytest's assertion rewriter: it only wraps the usual finder, and may be our caller.
            if (
                spec is None
                and finder is not self
                and hasattr(finder, "find_spec")
                and not hasattr(finder, "mark_rewrite")
            ):
                spec = finder.find_spec(name, path, target)
        if spec is None or spec.origin is None or not spec.has_location:
            return None
        ours = mirrored(spec.origin)
        if ours == spec.origin and installed(ours) and is_copy(name, ours):
            ours = settings["Modules"][name]
        if ours == spec.origin or not os.path.isfile(ours):
            return None
        from importlib.util import spec_from_file_location

        found = spec_from_file_location(name, ours)
        if found is not None and found.submodule_search_locations is not None:
            # An installed copy may have more: extensions that were compiled, a version that was written.
            found.submodule_search_locations += filter(installed, spec.submodule_search_locations or ())
        return found


class NoCoverageFloor:
    """Patches coverage.py as it is imported, so that no total is below the minimum. pytest-cov uses it too."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        if name != "coverage.results":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None or not installed(spec.origin or ""):
            return None
        execute = spec.loader.exec_module

        def exec_module(module: Any) -> None:
            execute(module)
            module.should_fail_under = lambda *_, **__: False

        vars(spec.loader)["exec_module"] = exec_module
        return spec


def record_ending(path: str) -> None:
    """Records whether this process dies of an exception. Its output cannot tell: it may print one that it caught."""
    import atexit

    def mark(sign: bytes) -> None:
        with open(path, "ab") as file:
            file.write(sign)

    def end(pid: int) -> None:
        if os.getpid() == pid and not hasattr(sys, "last_value"):
            mark(b")")

    mark(b"(")
    atexit.register(end, os.getpid())


def install(given: dict[str, Any]) -> None:
    if settings:
        return  # site reads the .pth files of a virtual environment twice
    settings.update(given, Names=set(given["Names"]))
    sys.pycache_prefix = given["Bytecode"]
    if os.path.exists(given["ClockDir"]):
        import _naysay_clock

        _naysay_clock.shift(given["ClockDir"])
    if endings := os.environ.get("NAYSAY_ENDINGS"):
        record_ending(endings)
    if os.environ.get("NAYSAY_NO_COVERAGE_FLOOR"):
        sys.meta_path.insert(0, NoCoverageFloor())  # before any .pth file imports coverage
    for folder in given["Sites"]:
        site.addsitedir(folder)
    sys.path[:] = [mirrored(path) for path in sys.path]
    # Last, so that they serve only what nothing else provides.
    sys.path += [path for path in given["Sources"] if path not in sys.path]
    sys.meta_path.insert(0, Redirect())
