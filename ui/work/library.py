"""Keeping the library: editing, versions and removal."""

from collections.abc import Sequence

from storage.accounts import Person
from storage.library import adding, removal
from storage.library.details import Details, Given
from ui.desk import Desk


def edit_document(desk: Desk, doc_id: str, details: Details, seen: Given | None = None) -> None:
    """`seen` is what the person was shown. If that has changed since, nothing is saved."""
    adding.edit(desk.shelf, doc_id, details.given, seen or {}, desk.indexer())


def bring_back(desk: Desk, doc_id: str, version: int) -> None:
    """Makes a replaced version the evidence again. The one that stood is kept in its turn."""
    adding.bring_back(desk.shelf, doc_id, version, desk.indexer())
    desk.library.index.filled()


def remove_documents(
    desk: Desk, ids: Sequence[str], by: Person, *, everywhere: bool = False
) -> removal.Removed:
    """With their attachments and versions. `everywhere` erases their quotes in past checks too."""
    by.require_admin()
    removed = removal.remove(desk.shelf, ids, everywhere=everywhere)
    desk.library.index.filled()
    desk.forget()
    return removed


def remove_version(desk: Desk, doc_id: str, version: int, by: Person) -> None:
    """Deletes one replaced version for good."""
    by.require_admin()
    removal.remove_version(desk.shelf, doc_id, version)
    desk.library.index.filled()
