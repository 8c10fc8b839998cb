"""Stands in for a model. Some of its replies break the rules, as a model's would."""

import json
import sys

packet = json.load(sys.stdin)
finding, body = packet["finding"], packet["capture"]["body"]

if "answer: 401" in body:
    reply = {"verdict": "reject", "reason": "the token was refused"}
elif "orders" in body:
    reply = {"verdict": "adjust_severity", "severity": "high", "quote": finding["quote"], "reason": "data came back"}
elif "refund" in body:
    reply = {"verdict": "adjust_severity", "severity": "critical", "quote": body, "reason": "money moves"}
elif not body:
    reply = {"verdict": "accept", "reason": "it sounds likely", "status": "accepted"}
else:
    reply = {"verdict": "accept", "reason": "the capture shows it"}
json.dump(reply, sys.stdout)
