"""Prints whether the files 0 and 1 in a folder differ only in layout and comments."""

import ast
import sys
import warnings
from pathlib import Path


def meaning(path: Path) -> str:
    """The syntax tree, less the text of its docstrings."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")
    return ast.dump(tree)


warnings.simplefilter("ignore")
before, after = (meaning(Path(sys.argv[1], name)) for name in "01")
print("true" if before == after else "false")
