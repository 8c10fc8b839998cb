"""Reads the request that the first argument names, and prints the answer as JSON."""

import json
import sys
import warnings

from seeds import files

warnings.simplefilter("ignore")
sys.setrecursionlimit(10000)
with open(sys.argv[1], encoding="utf-8") as file:
    request = json.load(file)
if "Compile" in request:
    sys.stdout.write(json.dumps([files.compiles(code) for code in request["Compile"]]))
else:
    sys.stdout.write(json.dumps(files.answer(request["Tests"] or [], request["Sources"] or [])))
