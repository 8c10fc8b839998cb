"""Runs a trial as `python -m unittest` would."""

from __future__ import annotations

import sys
import unittest
from typing import Any, Iterator

from _naysay_trial import Trial, describe

trial: Trial
names: dict[int, str] = {}


def flatten(test: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(test, unittest.TestSuite):
        for inner in test:
            yield from flatten(inner)
    else:
        yield test


class Result(unittest.TextTestResult):
    """Keeps the journal. Outside a test, unittest reports on the set-up of classes and modules."""

    name = ""
    outcome = ""

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.name, self.outcome = names.get(id(test), test.id()), "skipped"
        trial.begin(self.name)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        if self.name:
            trial.end(self.outcome)
        self.name = ""

    def failed(self, test: unittest.TestCase, error: BaseException) -> None:
        self.outcome = "failed"
        text, place = describe(error)
        trial.fail(self.name, isinstance(error, AssertionError), text if self.name else f"{test.id()}\n{text}", place)

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self.outcome = "passed"

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        if not self.name:
            trial.note("skipped", test.id())

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.failed(test, err[1])
        super().addError(test, err)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.failed(test, err[1])
        super().addFailure(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.failed(test, err[1])
        elif self.outcome != "failed":
            self.outcome = "passed"
        super().addSubTest(test, subtest, err)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.failed(test, AssertionError("it was expected to fail, and passed"))
        super().addUnexpectedSuccess(test)


class Runner(unittest.TextTestRunner):
    resultclass: Any = Result

    def run(self, test: unittest.TestSuite | unittest.TestCase) -> Any:
        tests = list(flatten(test))
        ids = [case.id() for case in tests]
        trial.collected()
        # A module that cannot be imported turns into a test that fails, which no selection may hide.
        chosen = [
            (case, name) for case, name in zip(tests, trial.choose(ids)) if name or type(case).__name__ == "_FailedTest"
        ]
        names.update((id(case), name or case.id()) for case, name in chosen)
        if len(chosen) < len(tests):
            test = unittest.TestSuite(case for case, _ in chosen)
        self.failfast = self.failfast or trial.request["FailFast"]
        result = super().run(test)
        trial.finish()
        if trial.server is not None:
            trial.server.status = lambda: 0 if result.wasSuccessful() else 1
        return result


if __name__ == "__main__":
    trial = Trial()
    sys.argv[0] = "python -m unittest"
    sys.exit(not unittest.main(module=None, testRunner=Runner, exit=False).result.wasSuccessful())
