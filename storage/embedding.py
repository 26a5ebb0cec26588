"""Keeps the stored vectors those of the embedding model that is in use."""

import threading
from collections.abc import Iterable, Iterator, Sequence

from engine.domain.documents import Document
from engine.loading import Models
from storage.history.likeness import PastClaims
from storage.library import adding, framing
from storage.library.documents import DocumentStore
from storage.library.records import Embedded


class StoredVectors:
    """Makes the vectors again from the stored text, if another embedding model made them."""

    def __init__(self, store: DocumentStore, past: PastClaims, models: Models) -> None:
        self._store, self._past, self._models = store, past, models
        self._index = adding.indexer(models.embedder)
        self._lock, self._are_current = threading.Lock(), False

    def bring_up_to_date(self) -> None:
        """Embeds the library and the past claims again, if the model has changed.

        Then any table that has no frame gets one, as after an upgrade, a restore or a repair.
        """
        database, models = self._store.database, self._models
        with self._lock:
            if not self._are_current and database.value("embedder") != models.embedder_name():
                adding.embed_again(self._store, self._index, models.report)
                self._past.embed_again(models.embedder())
                database.set_value("embedder", models.embedder_name())
            self._are_current = True
            framing.add_missing(database, models.embedder, models.report)

    def indexer(self, elsewhere: adding.Indexer | None = None) -> adding.Indexer:
        """Returns what embeds new documents. It loads no model before there are any."""

        def index(groups: Iterable[Sequence[Document]]) -> Iterator[Sequence[Embedded]]:
            self.bring_up_to_date()
            return (elsewhere or self._index)(groups)

        return index
