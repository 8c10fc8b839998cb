"""One test per refusal: each breaks one rule, and asserts that reason alone."""

from __future__ import annotations

import contextlib
import hashlib
import io
import unittest

import verify


def honest(*results: tuple[str, str]) -> verify.Report:
    log = "".join(f"{name} {outcome}\n" for name, outcome in results)
    outcomes = [outcome for _, outcome in results]
    return {
        "format": "report/1",
        "commit": "c" * 40,
        "results": [{"name": name, "outcome": outcome} for name, outcome in results],
        "total": len(outcomes),
        "passed": outcomes.count("passed"),
        "green": "failed" not in outcomes,
        "log": log,
        "log_sha256": hashlib.sha256(log.encode()).hexdigest(),
    }


VALID = honest(("login", "passed"), ("logout", "failed"))


class VerifyTest(unittest.TestCase):
    def refused(self, report: verify.Report, reason: str) -> None:
        self.assertEqual(verify.verify(report), [reason])

    def test_valid(self) -> None:
        self.assertEqual(verify.verify(VALID), [])

    def test_unknown_format(self) -> None:
        self.refused(VALID | {"format": "report/2"}, "unknown-format")

    def test_short_commit(self) -> None:
        self.refused(VALID | {"commit": "c0ffee"}, "short-commit")

    def test_no_results(self) -> None:
        self.refused(honest(), "no-results")

    def test_duplicate_name(self) -> None:
        self.refused(honest(("login", "passed"), ("login", "passed")), "duplicate-name")

    def test_unknown_outcome(self) -> None:
        self.refused(honest(("login", "FAILED")), "unknown-outcome")

    def test_unexplained_skip(self) -> None:
        self.refused(honest(("login", "skipped")), "unexplained-skip")

    def test_total_mismatch(self) -> None:
        self.refused(VALID | {"total": 1}, "total-mismatch")

    def test_passed_mismatch(self) -> None:
        self.refused(VALID | {"passed": 2}, "passed-mismatch")

    def test_green_despite_failure(self) -> None:
        self.refused(VALID | {"green": True}, "green-despite-failure")

    def test_sha256_mismatch(self) -> None:
        self.refused(VALID | {"log": VALID["log"] + "\n"}, "sha256-mismatch")

    def test_not_in_log(self) -> None:
        other = honest(("login", "passed"))
        log = {key: other[key] for key in ("log", "log_sha256")}
        self.refused(VALID | log, "not-in-log")

    def test_exit_status(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as out:
            self.assertEqual(verify.main("fixtures/tamper-log.json"), 1)
        self.assertEqual(out.getvalue(), "refused: sha256-mismatch\n")
