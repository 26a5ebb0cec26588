"""Accounts and their roles."""

import pytest

from engine.domain.errors import FactdeskError
from storage.accounts import Person

PASSWORD = "a long test password"


def test_accounts_are_never_left_without_their_admin(any_stores):
    any_stores.accounts.put("maria", PASSWORD, is_admin=True)
    any_stores.accounts.put("tom", PASSWORD)
    with pytest.raises(FactdeskError, match="only admin"):
        any_stores.accounts.put("maria", PASSWORD, is_admin=False)
    with pytest.raises(FactdeskError, match="only admin"):
        any_stores.accounts.remove("maria")
    assert any_stores.accounts.all() == [Person("maria", True), Person("tom", False)]
    for name in ("tom", "maria"):
        any_stores.accounts.remove(name)
    assert any_stores.accounts.all() == []
