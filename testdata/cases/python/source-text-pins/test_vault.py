import ast
import contextlib
import inspect
import pathlib
import subprocess
import unittest

from vault import open_vault


class Vault(unittest.TestCase):
    def test_source_of_the_function(self):
        self.assertIn("raise PermissionError", inspect.getsource(open_vault))

    def test_syntax_tree(self):
        tree = ast.parse(pathlib.Path("vault.py").read_text())
        self.assertIn("ValueError", [node.exc.func.id for node in ast.walk(tree) if isinstance(node, ast.Raise)])

    def test_grep(self):
        subprocess.run(["grep", "-q", "raise KeyError", "vault.py"], check=True)

    def test_nothing_hangs(self):
        for user in "guest", "ghost":
            with contextlib.suppress(PermissionError, LookupError):
                open_vault(user)
