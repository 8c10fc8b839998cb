import pathlib
import unittest


class UsersTest(unittest.TestCase):
    def test_unique(self):
        self.assertIn("email TEXT UNIQUE", pathlib.Path("schema.sql").read_text())
