"""The commands that keep accounts."""

PASSWORD = "a long test password"


def test_a_new_password_keeps_the_role(desk, factdesk):
    desk.accounts.put("maria", PASSWORD, is_admin=True)
    factdesk("accounts", "add", "Maria", typed="another long password\n" * 2)
    assert desk.accounts.holder(desk.accounts.sign_in("maria", "another long password")).is_admin
