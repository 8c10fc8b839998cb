"""The pytest plugin that runs a trial: `python -m pytest -p _naysay_pytest`."""

from __future__ import annotations

from typing import Any, Generator

import _naysay_xdist
import pytest
from _naysay_trial import Trial, describe

trial = Trial()
names: dict[int, str] = {}
# The result so far of the running test, and what it raised.
outcome = ""
raised: list[BaseException] = []


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None, Any, None]:
    known = early_config.known_args_namespace
    # A minimum coverage would fail any run of selected tests, so stop pytest-cov by giving it nothing to
    # measure. Its own --no-cov prints a warning, and crashes on a test marked no_cover.
    if hasattr(known, "cov_source"):
        known.cov_source = []
    if hasattr(known, "numprocesses"):
        args += _naysay_xdist.arguments(trial, known)
    if hasattr(known, "randomly_seed") and not any(arg.startswith("--randomly-seed") for arg in args):
        args.append("--randomly-seed=1")
    yield


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    # These would have one trial's failures choose the next one's tests.
    for name in "lfplugin", "nfplugin", "stepwiseplugin":
        if config.pluginmanager.has_plugin(name):
            config.pluginmanager.unregister(name=name)
    if trial.request["Workers"]:
        config.pluginmanager.unregister(name=__name__)
        config.pluginmanager.register(_naysay_xdist.Distributed(trial, config))


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main() -> Generator[None, Any, None]:
    result = yield
    if trial.server is not None and result.excinfo is None:
        trial.server.status = lambda: int(result.get_result())


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.skipped:
        trial.note("skipped", report.nodeid)
    elif report.failed:
        trial.note("fail", "", False, str(report.longrepr), "", report.nodeid)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    """Passes over a file that does not load, if it is to be left out. Its tests have no names to match."""
    report = (yield).get_result()
    if report.failed and report.nodeid and trial.leaves_out(report.nodeid):
        report.outcome, report.longrepr, report.result = "passed", None, []


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> None:
    if session.testsfailed:
        return
    ids = [item.nodeid for item in session.items]
    trial.collected()
    if capture := session.config.pluginmanager.getplugin("capturemanager"):
        capture.read_global_capture()  # discard the output of an earlier trial that was killed
    chosen = [(item, name) for item, name in zip(session.items, trial.choose(ids)) if name is not None]
    names.update((id(item), name) for item, name in chosen)
    session.items[:] = [item for item, _ in chosen]
    if trial.request["FailFast"]:
        session.config.option.maxfail = 1


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    global outcome
    outcome = "skipped"
    if trial.request["ShortFailures"] and isinstance(item, pytest.Function):
        # pytest's own failure report parses the source of every frame, which takes longer than most tests.
        vars(item)["repr_failure"] = lambda excinfo, style=None: describe(excinfo.value)[0]
    names[0] = names.get(id(item), item.nodeid)
    trial.begin(names[0])
    yield
    raised.clear()
    trial.end(outcome)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    yield
    # After the yield, because another hook fills in excinfo for a unittest case.
    raised[:] = [call.excinfo.value] if call.excinfo else []


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    global outcome
    if report.failed:
        text, place = describe(raised[0]) if raised else (str(report.longrepr), "")
        outcome = "failed"
        trial.fail(
            names.get(0, report.nodeid),
            not raised or isinstance(raised[0], (AssertionError, pytest.fail.Exception)),
            text,
            place,
        )
    elif report.when == "call" and report.passed and outcome != "failed":
        outcome = "passed"


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish() -> None:
    trial.finish()
