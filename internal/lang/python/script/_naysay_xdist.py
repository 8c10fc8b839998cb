"""Runs the tests of a project whose settings start pytest-xdist's workers.

Workers would blur which test fires what, so usually one process stands in for
the first of them. If the tests need real workers, the request asks for those.
"""

from __future__ import annotations

import os
from argparse import Namespace

import pytest
from _naysay_trial import VARIABLE, Trial

WORKER = "PYTEST_XDIST_WORKER"


def arguments(trial: Trial, options: Namespace) -> list[str]:
    """Returns what to add to pytest's arguments, and sets the variables that a worker would have."""
    if trial.request["Workers"]:
        return ["--maxfail=1"] if trial.request["FailFast"] else []
    count = options.numprocesses
    if count or options.tx and (options.dist != "no" or options.distload):
        trial.note("workers")
        os.environ[WORKER] = "gw0"
        os.environ[f"{WORKER}_COUNT"] = str(count if isinstance(count, int) else len(options.tx) or os.cpu_count())
        os.environ["PYTEST_XDIST_TESTRUNUID"] = getattr(options, "testrunuid", None) or os.urandom(16).hex()
    return ["-n0", "--dist=no"]


class Distributed:
    """The plugin for real workers. The controller reports how the tests went, and each worker what it loaded."""

    def __init__(self, trial: Trial, config: pytest.Config) -> None:
        self.trial = trial
        self.controls = not hasattr(config, "workerinput")
        if self.controls:
            os.environ[VARIABLE] = trial.path

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        names = self.trial.choose(item.nodeid for item in items)
        items[:] = [item for item, name in zip(items, names) if name is not None]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not self.controls:
            return
        if report.failed:
            text = str(report.longrepr)
            self.trial.fail(report.nodeid, "AssertionError" in text or "Failed" in text, text, "")
        elif report.skipped:
            self.trial.note("skipped", report.nodeid)
        elif report.when == "call":
            self.trial.note("passed")

    def pytest_runtest_setup(self) -> None:
        if self.trial.switch is not None:
            self.trial.switch.begin_test()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        self.trial.finish()
