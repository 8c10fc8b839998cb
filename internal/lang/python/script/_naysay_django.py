"""Runs a trial as `python manage.py test` would, with the project's own test runner and settings."""

from __future__ import annotations

import importlib
import runpy
import sys
from typing import Any

import _naysay_unittest
from _naysay_trial import Trial


def watch(runner: Any) -> None:
    """Makes Django's runner, and so any subclass of it, run the tests in this process and keep the journal."""
    start, run_suite = runner.__init__, runner.run_suite

    def start_serially(self: Any, *args: Any, **options: Any) -> None:
        start(self, *args, **options)
        self.parallel = 0

    def run_watched(self: Any, suite: Any, **options: Any) -> Any:
        # The test databases exist by now, so a trial that is forked from here need not make them again.
        self.test_runner, self.get_resultclass = _naysay_unittest.Runner, lambda: None
        runner.run_suite = run_suite  # for a test that runs tests of its own
        return run_suite(self, suite, **options)

    runner.__init__, runner.run_suite = start_serially, run_watched


if __name__ == "__main__":
    _naysay_unittest.trial = Trial()
    watch(importlib.import_module("django.test.runner").DiscoverRunner)
    sys.argv = ["manage.py", "test", "--noinput", *sys.argv[1:]]
    runpy.run_path("manage.py", run_name="__main__")
