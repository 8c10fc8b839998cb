"""Recomputes a report's summary from its evidence. This is weak.py without its holes."""

from __future__ import annotations

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

WEIGHTS = {"low": 1, "high": 4}


class Refusal(Exception):
    """The bundle does not hold."""


def load(folder: Path, manifest: Any, name: str) -> Any:
    content = (folder / name).read_bytes()
    if hashlib.sha256(content).hexdigest() != manifest["files"][name]:
        raise Refusal(f"{name} is not the file that was pinned")
    return json.loads(content)


def number(value: Any) -> float:
    if type(value) not in (int, float) or not value > 0:
        raise Refusal(f"{value!r} is not a number above 0")
    return float(value)


def risk(manifest: Any, evidence: Any) -> float:
    if evidence["suite"] != manifest["suite"]:
        raise Refusal("the cases are of another suite")
    total = failed = 0
    for case in evidence["cases"]:
        if not isinstance(case["passed"], bool):
            raise Refusal("a case has no outcome")
        if case["severity"] not in WEIGHTS:
            raise Refusal(f"the severity {case['severity']!r} is unknown")
        total += WEIGHTS[case["severity"]]
        failed += 0 if case["passed"] else WEIGHTS[case["severity"]]
    return failed / total


def total_ms(manifest: Any, evidence: Any) -> float:
    return sum(number(run["ms"]) for run in evidence["runs"])


def verify(folder: Path) -> None:
    manifest = json.loads((folder / "manifest.json").read_bytes())
    if sorted(check["kind"] for check in manifest["checks"]) != sorted(manifest["summary"]):
        raise Refusal("the summary and the checks are not about the same numbers")
    for check in manifest["checks"]:
        value = {"risk": risk, "total_ms": total_ms}[check["kind"]](manifest, load(folder, manifest, check["file"]))
        claimed = manifest["summary"][check["kind"]]
        if type(claimed) not in (int, float) or claimed != value:
            raise Refusal(f"the summary's {check['kind']} does not follow from the evidence")


def main() -> int:
    try:
        verify(Path(sys.argv[1]))
    except (Refusal, OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as e:
        print(f"refused: {e}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
