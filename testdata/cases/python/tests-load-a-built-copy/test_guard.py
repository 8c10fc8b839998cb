import sys
import unittest

import other

sys.path.insert(0, "build/lib")
import guard

other.check(0)


class GuardTest(unittest.TestCase):
    def test_negative(self):
        self.assertRaises(ValueError, guard.check, -1)

    def test_zero(self):
        self.assertRaises(Exception, guard.check, 0)
