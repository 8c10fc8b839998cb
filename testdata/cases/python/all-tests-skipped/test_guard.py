import pytest

import guard


def test_negative():
    pytest.skip("no database")
    guard.check(-1)
