import pytest


def test_first_user_of_the_session_fixture(nameless_is_refused):
    assert nameless_is_refused in (True, False)


@pytest.mark.parametrize("amount", [-1, 0], ids=["below/zero", "zero [0]"])
def test_bad_deposit(account, amount):
    with pytest.raises(ValueError):
        account.deposit(amount)


async def test_overdraft(account):
    with pytest.raises(PermissionError):
        await account.withdraw(1)


@pytest.mark.skip(reason="not ready")
def test_large_deposit(account):
    with pytest.raises(ValueError):
        account.deposit(10**7)


class TestLater:
    def test_nameless(self, nameless_is_refused):
        assert nameless_is_refused
