import pytest

from ledger import Account


@pytest.fixture(scope="session")
def nameless_is_refused():
    try:
        Account("")
    except ValueError:
        return True
    return False


@pytest.fixture
def account():
    account = Account("ann")
    yield account
    account.close()
    with pytest.raises(RuntimeError):
        account.close()
