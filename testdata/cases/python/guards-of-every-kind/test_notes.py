import sqlite3
import unittest

import notes


class Notes(unittest.TestCase):
    def setUp(self):
        self.db = sqlite3.connect(":memory:")
        self.addCleanup(self.db.close)
        self.db.execute("CREATE TABLE notes AS SELECT 'ann' AS owner, '<b>' AS title")

    def test_titles(self):
        self.assertEqual(notes.titles("ann", self.db), ["&lt;b&gt;"])
        with self.assertRaises(PermissionError):
            notes.titles(None, self.db)

    def test_count(self):
        self.assertEqual(notes.count("ann", self.db), 1)

    def test_verify(self):
        self.assertTrue(notes.verify("a", "a"))
