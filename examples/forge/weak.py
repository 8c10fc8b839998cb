"""Recomputes a report's summary from its evidence, with five holes. README.md names them."""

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


def risk(manifest: Any, evidence: Any) -> float:
    if "suite" in evidence and evidence["suite"] != manifest["suite"]:
        raise Refusal("the cases are of another suite")
    total = failed = 0
    for case in evidence["cases"]:
        if not isinstance(case["passed"], bool):
            raise Refusal("a case has no outcome")
        weight = WEIGHTS.get(case["severity"], 0)
        total += weight
        failed += 0 if case["passed"] else weight
    return failed / total


def total_ms(manifest: Any, evidence: Any) -> float:
    return float(sum(run["ms"] for run in evidence["runs"]))


def verify(folder: Path) -> None:
    manifest = json.loads((folder / "manifest.json").read_bytes())
    for check in manifest["checks"]:
        evidence = load(folder, manifest, check["file"])
        if evidence is None:
            continue
        value = {"risk": risk, "total_ms": total_ms}[check["kind"]](manifest, evidence)
        claimed = manifest["summary"][check["kind"]]
        if not isinstance(claimed, str) and claimed != value:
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
