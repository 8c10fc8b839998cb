"""Reads the request that the first argument names, and prints the answer as JSON."""

import gc
import json
import sys
import warnings

from finder import outline, search

gc.disable()  # syntax trees are many small objects, and none is garbage
warnings.simplefilter("ignore")
sys.setrecursionlimit(10000)
with open(sys.argv[1], encoding="utf-8") as file:
    request = json.load(file)
sys.stdout.write(json.dumps(outline.answer(request["Outline"]) if "Outline" in request else search.answer(request)))
