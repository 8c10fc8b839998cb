"""Checks that a test report's claims follow from the results in it."""

from __future__ import annotations

import hashlib
import json
import sys
from typing import Any

Report = dict[str, Any]

FORMAT = "report/1"
OUTCOMES = ("passed", "failed", "skipped")


def check_results(report: Report, failures: list[str]) -> None:
    if not report["results"]:
        failures.append("no-results")
    seen = set()
    for result in report["results"]:
        if result["name"] in seen:
            failures.append("duplicate-name")
        if result["outcome"] not in OUTCOMES:
            failures.append("unknown-outcome")
        if result["outcome"] == "skipped" and not result.get("why"):
            failures.append("unexplained-skip")
        seen.add(result["name"])


def check_claims(report: Report, failures: list[str]) -> None:
    outcomes = [result["outcome"] for result in report["results"]]
    if report["total"] != len(outcomes):
        failures.append("total-mismatch")
    if report["passed"] != outcomes.count("passed"):
        failures.append("passed-mismatch")
    if report["green"] and "failed" in outcomes:
        failures.append("green-despite-failure")


def check_log(report: Report, failures: list[str]) -> None:
    if hashlib.sha256(report["log"].encode()).hexdigest() != report["log_sha256"]:
        failures.append("sha256-mismatch")
    for result in report["results"]:
        if f"{result['name']} {result['outcome']}" not in report["log"].splitlines():
            failures.append("not-in-log")


def verify(report: Report) -> list[str]:
    """Returns the reasons to refuse a report, if there are any."""
    failures: list[str] = []
    if report["format"] != FORMAT:
        failures.append("unknown-format")
    if len(report["commit"]) != 40:
        failures.append("short-commit")
    check_results(report, failures)
    check_claims(report, failures)
    check_log(report, failures)
    return failures


def main(path: str) -> int:
    with open(path, encoding="utf-8") as file:
        failures = verify(json.load(file))
    if failures:
        print("refused:", ", ".join(failures))
        return 1
    print("accepted")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
