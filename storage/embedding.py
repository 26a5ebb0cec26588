"""Keeps the stored vectors those of the embedding model that is in use."""

import threading
from collections.abc import Iterable, Iterator, Sequence

from engine.domain.documents import Document
from engine.loading import Models
from storage.history.likeness import PastClaims
from storage.library import adding
from storage.library.documents import DocumentStore
from storage.library.records import Embedded


class StoredVectors:
    """Makes the vectors again from the stored text, if another embedding model made them."""

    def __init__(self, store: DocumentStore, past: PastClaims, models: Models) -> None:
        self._store, self._past, self._models = store, past, models
        self._index = adding.indexer(models.embedder)
        self._lock, self._are_current = threading.Lock(), False

    def bring_up_to_date(self) -> None:
        """Embeds the library and the past claims again, if the model has changed."""
        with self._lock:
            if self._are_current:
                return
            database, name = self._store.database, self._models.embedder_name()
            if database.value("embedder") != name:
                adding.embed_again(self._store, self._index, self._models.report)
                self._past.embed_again(self._models.embedder())
                database.set_value("embedder", name)
            self._are_current = True

    def indexer(self, elsewhere: adding.Indexer | None = None) -> adding.Indexer:
        """Returns what embeds new documents. It loads no model before there are any."""

        def index(groups: Iterable[Sequence[Document]]) -> Iterator[Sequence[Embedded]]:
            self.bring_up_to_date()
            return (elsewhere or self._index)(groups)

        return index
