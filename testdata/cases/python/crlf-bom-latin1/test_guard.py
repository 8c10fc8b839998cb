import unittest

import guard


class GuardTest(unittest.TestCase):
    def test_negative(self):
        self.assertRaises(ValueError, guard.check, -1)

    def test_zero(self):
        self.assertRaises(Exception, guard.check, 0)
