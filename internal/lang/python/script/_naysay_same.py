"""Prints whether the files 0 and 1 in a folder differ only in layout and comments."""

import ast
import sys
import warnings
from pathlib import Path

warnings.simplefilter("ignore")
before, after = (ast.dump(ast.parse(Path(sys.argv[1], name).read_bytes())) for name in "01")
print("true" if before == after else "false")
