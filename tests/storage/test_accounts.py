import pytest

from engine.errors import FactdeskError
from storage.accounts import Person

PASSWORD = "a long test password"


def test_a_new_password_keeps_the_role(desk, factdesk):
    desk.accounts.put("maria", PASSWORD, is_admin=True)
    factdesk("accounts", "add", "Maria", typed="another long password\n" * 2)
    assert desk.accounts.holder(desk.accounts.sign_in("maria", "another long password")).is_admin


def test_accounts_are_never_left_without_their_admin(store):
    store.accounts.put("maria", PASSWORD, is_admin=True)
    store.accounts.put("tom", PASSWORD)
    with pytest.raises(FactdeskError, match="only admin"):
        store.accounts.put("maria", PASSWORD, is_admin=False)
    with pytest.raises(FactdeskError, match="only admin"):
        store.accounts.remove("maria")
    assert store.accounts.all() == [Person("maria", True), Person("tom", False)]
    for name in ("tom", "maria"):
        store.accounts.remove(name)
    assert store.accounts.all() == []
