import unittest
from concurrent.futures import ThreadPoolExecutor

import guard

POOL = ThreadPoolExecutor(1)
POOL.submit(int).result()


def check(n):
    return POOL.submit(guard.check, n).result()


class GuardTest(unittest.TestCase):
    def test_negative(self):
        self.assertRaises(ValueError, check, -1)

    def test_zero(self):
        self.assertRaises(Exception, check, 0)
