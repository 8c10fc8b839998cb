"""The pytest plugin that runs a trial: `python -m pytest -p _naysay_pytest`."""

from __future__ import annotations

from typing import Any, Generator

import _naysay_xdist
import pytest
from _naysay_trial import Trial, describe

trial = Trial()
names: dict[int, str] = {}
# The fate of the test that is running, and what it raised.
fate = ""
raised: list[BaseException] = []


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None, Any, None]:
    known = early_config.known_args_namespace
    # A coverage floor would fail any selection of tests. With nothing to measure, pytest-cov does not
    # start; under its own --no-cov it warns, and crashes on a test that is marked no_cover.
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
    if trial.order["Workers"]:
        config.pluginmanager.unregister(name=__name__)
        config.pluginmanager.register(_naysay_xdist.Distributed(trial, config))


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main() -> Generator[None, Any, None]:
    result = yield
    if trial.warm is not None and result.excinfo is None:
        trial.warm.status = lambda: int(result.get_result())


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.skipped:
        trial.note("skipped", report.nodeid)
    elif report.failed:
        trial.fail("", False, str(report.longrepr), "")


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> None:
    if session.testsfailed:
        return
    ids = [item.nodeid for item in session.items]
    trial.collected()
    if capture := session.config.pluginmanager.getplugin("capturemanager"):
        capture.read_global_capture()  # what a trial that was killed left there
    chosen = [(item, name) for item, name in zip(session.items, trial.choose(ids)) if name is not None]
    names.update((id(item), name) for item, name in chosen)
    session.items[:] = [item for item, _ in chosen]
    if trial.order["FailFast"]:
        session.config.option.maxfail = 1


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    global fate
    fate = "skipped"
    if trial.order["Brief"] and isinstance(item, pytest.Function):
        # pytest's own account parses the source of every frame, and takes longer than most tests.
        vars(item)["repr_failure"] = lambda excinfo, style=None: describe(excinfo.value)[0]
    names[0] = names.get(id(item), item.nodeid)
    trial.begin(names[0])
    yield
    raised.clear()
    trial.end(fate)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    yield
    # Only now, since the failure of a unittest case is put there by another hook.
    raised[:] = [call.excinfo.value] if call.excinfo else []


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    global fate
    if report.failed:
        text, place = describe(raised[0]) if raised else (str(report.longrepr), "")
        fate = "failed"
        trial.fail(
            names.get(0, report.nodeid),
            not raised or isinstance(raised[0], (AssertionError, pytest.fail.Exception)),
            text,
            place,
        )
    elif report.when == "call" and report.passed and fate != "failed":
        fate = "passed"


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish() -> None:
    trial.finish()
