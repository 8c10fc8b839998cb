import os
import subprocess
import unittest

SCRIPT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "release.sh")


def release(tag, notes):
    return subprocess.run(["bash", SCRIPT, tag, notes], cwd="/", env={"PATH": os.defpath}).returncode


class ReleaseTest(unittest.TestCase):
    def test_good(self):
        self.assertEqual(release("v1", SCRIPT), 0)

    def test_bad_tag(self):
        self.assertEqual(release("latest", SCRIPT), 2)

    def test_no_notes(self):
        self.assertNotEqual(release("v1", SCRIPT + ".absent"), 0)
