"""The stores of one data folder, on the stand-in models and without the services above them."""

from typing import get_args

from engine.ingest.content import OcrContext
from engine.ingest.files import File, files_in
from storage.accounts import Accounts
from storage.database import Database
from storage.embedding import StoredVectors
from storage.history.checks import History
from storage.history.likeness import PastClaims
from storage.library import adding, removal
from storage.library.details import NO_DETAILS
from storage.library.documents import DocumentStore
from storage.library.importing import Import
from storage.library.rows import IndexKind
from storage.library.search import StoredLibrary
from storage.library.vector_store import Progress
from tests.stand_ins import StandInModels


class Stores:
    def __init__(self, settings):
        self.settings, self.home, self.models = settings, settings.home, StandInModels(settings)
        self.database = Database(settings.home, settings.database_url)
        self.documents, self.history = DocumentStore(self.database), History(self.database)
        self.accounts = Accounts(self.database)
        self.library = StoredLibrary(self.documents, settings.chroma_url)
        self.vectors = StoredVectors(self.documents, PastClaims(self.database), self.models)

    def add_documents(self, documents, details=NO_DETAILS):
        return self._import(details, "").add_documents(documents)

    def add_path(self, path, details=NO_DETAILS, replaces=""):
        return self._import(details, replaces).add_files(map(File.at, files_in(path)))

    def upload(self, name, data, details=NO_DETAILS, replaces="", origin=""):
        file = File(name, data.encode() if isinstance(data, str) else data, origin=origin)
        return self._import(details, replaces).add_files([file])

    def edit(self, doc_id, details, seen=None):
        adding.edit(self.documents, doc_id, details.given, seen or {}, self.vectors.indexer())

    def remove(self, ids, everywhere=False):
        removed = removal.remove(self.documents, ids, everywhere=everywhere)
        self.library.index.update()
        return removed

    def check(self, claim):
        checked = self.models.checker(None, "").check(claim, self.library)
        self.history.save(claim, checked)
        return checked.result

    def _import(self, details, replaces):
        ocr = OcrContext(self.models.analyzer)
        return Import(self.library, ocr, self.vectors.indexer(), details.given, replaces)


class VectorsInTables:
    """A VectorStore that reads the tables, for tests that have no need to wait for Chroma."""

    def __init__(self, _, rows):
        self._rows = rows

    def progress(self, now):
        return Progress(now.last, frozenset(filter(self._rows.ids, get_args(IndexKind))))

    def erase_removed(self):
        return False

    def nearest(self, now, kind, vector, count):
        return self._rows.nearest(kind, vector[None], count)[0]

    def prepare(self, now):
        pass

    def close(self):
        pass


def use_no_chroma(monkeypatch):
    for name in ("ChromaFolder", "ChromaServer"):
        monkeypatch.setattr(f"storage.library.index_writer.{name}", VectorsInTables)
