import pathlib
import sqlite3
import unittest


class SchemaTest(unittest.TestCase):
    def setUp(self):
        self.db = sqlite3.connect(":memory:")
        self.addCleanup(self.db.close)
        self.db.execute("PRAGMA foreign_keys = ON")
        for path in sorted(pathlib.Path(__file__).parent.glob("migrations/*.up.sql")):
            self.db.executescript(path.read_text())
        self.db.execute("INSERT INTO users VALUES (1, 'a@example.com', 'A', 30)")

    def refused(self, statement):
        self.assertRaises(sqlite3.IntegrityError, self.db.execute, statement)

    def test_users(self):
        self.refused("INSERT INTO users VALUES (2, 'a@example.com', 'B', 30)")
        self.refused("INSERT INTO users VALUES (2, 'b@example.com', 'B', -1)")

    def test_orders(self):
        self.refused("INSERT INTO orders VALUES (9, 'n1', 100)")
        self.refused("INSERT INTO orders VALUES (1, NULL, 100)")
