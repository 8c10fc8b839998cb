"""Compiles the files in a folder, and prints as JSON the line and the message of each one's error."""

import json
import os
import sys
import warnings

warnings.simplefilter("ignore")
errors = {}
for name in os.listdir(sys.argv[1]):
    with open(os.path.join(sys.argv[1], name), "rb") as file:
        try:
            compile(file.read(), name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            errors[name] = f"line {getattr(error, 'lineno', 1)}: {getattr(error, 'msg', error)}"
print(json.dumps(errors))
