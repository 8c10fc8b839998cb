import unittest


class GuardTest(unittest.TestCase):
    def test_arithmetic(self):
        self.assertEqual(1 + 1, 2)
