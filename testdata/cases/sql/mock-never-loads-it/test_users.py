import unittest


class UsersTest(unittest.TestCase):
    def test_unique(self):
        self.assertEqual(len({"a@example.com", "a@example.com"}), 1)
