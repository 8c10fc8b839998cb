import unittest

import plugins


class PluginsTest(unittest.TestCase):
    def test_loaded(self):
        self.assertEqual(set(plugins.LOADED), {"a"})
