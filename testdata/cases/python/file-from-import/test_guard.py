import os
import unittest

import guard

with open("ticket", "w"):
    pass


def tearDownModule():
    os.remove("ticket")


class GuardTest(unittest.TestCase):
    def test_negative(self):
        self.assertRaises(ValueError, guard.check, -1)

    def test_zero(self):
        self.assertRaises(Exception, guard.check, 0)
