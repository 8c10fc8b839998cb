import time

import pytest
from freezegun import freeze_time

from tokens import check


@freeze_time("2001-01-01")
def test_expired():
    assert check(time.time() + 1, "ann") == "a"
    with pytest.raises(PermissionError):
        check(time.time() - 1, "ann")


def test_nameless():
    with pytest.raises((ValueError, IndexError)):
        check(time.time() + 60, "")
