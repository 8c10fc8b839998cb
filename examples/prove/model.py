"""The predicates of model.toml. Each reads a state per line, and answers per line."""

from __future__ import annotations

import json
import sys
from typing import TypedDict


class Claim(TypedDict):
    kind: str
    cited: list[int]
    asserted: int
    recorded_verified: bool


class State(TypedDict):
    records: list[int]
    question: str
    claims: list[Claim]


def supported(records: list[int], claim: Claim) -> bool:
    if max(claim["cited"]) >= len(records):
        return False
    cited = [records[i] for i in claim["cited"]]
    return claim["asserted"] in (cited if claim["kind"] == "quote" else [sum(cited)])


def trusting(state: State) -> bool:
    return all(claim["recorded_verified"] for claim in state["claims"])


def claims_only(state: State) -> bool:
    records = state["records"]
    return trusting(state) and all(supported(records, c) for c in state["claims"])


def verifier(state: State) -> bool:
    if not claims_only(state):
        return False
    total, first = ("sum", list(range(len(state["records"])))), ("quote", [0])
    called_for = {"total": [total], "first": [first], "both": [total, first]}
    return [(c["kind"], c["cited"]) for c in state["claims"]] == called_for[state["question"]]


def honest(state: State) -> bool:
    records, answer = state["records"], []
    if state["question"] != "first":
        answer.append(["sum", list(range(len(records))), sum(records), True])
    if state["question"] != "total":
        answer.append(["quote", [0], records[0], True])
    return [list(claim.values()) for claim in state["claims"]] == answer


if __name__ == "__main__":
    predicate = {
        "verifier": verifier,
        "honest": honest,
        "trusting": trusting,
        "claims-only": claims_only,
    }[sys.argv[1]]
    for line in sys.stdin:
        sys.stdout.write("true\n" if predicate(json.loads(line)) else "false\n")
