"""Reads the request that the first argument names, and prints the sites as JSON."""

import gc
import json
import sys
import warnings

from finder.search import answer

gc.disable()  # syntax trees are many small objects, and none is garbage
warnings.simplefilter("ignore")
sys.setrecursionlimit(10000)
with open(sys.argv[1], encoding="utf-8") as request:
    sys.stdout.write(json.dumps(answer(json.load(request))))
