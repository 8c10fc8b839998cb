import time

import pytest

import guard

STATE = []


def test_prepare():
    STATE.append(-1)


def test_slow():
    time.sleep(0.2)


def test_negative():
    value = STATE[0]
    with pytest.raises(ValueError):
        guard.check(value)


def test_zero():
    with pytest.raises(Exception):
        guard.check(0)
