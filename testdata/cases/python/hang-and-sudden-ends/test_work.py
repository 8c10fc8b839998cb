import unittest

import work


class WorkTest(unittest.TestCase):
    def test_halve(self):
        self.assertRaises(ValueError, work.halve, 0)

    def test_stop(self):
        self.assertRaises(ValueError, work.stop, False)

    def test_leave(self):
        self.assertRaises(ValueError, work.leave, False)
