import subprocess
import unittest

import names


class NamesTest(unittest.TestCase):
    def test_empty(self):
        self.assertRaises(ValueError, names.check, "")

    def test_gate(self):
        self.assertEqual(subprocess.call(["sh", "../ci/gate.sh", "red"]), 1)
