import pytest

from storage.accounts import Accounts
from storage.database import Database
from storage.embedding import StoredVectors
from storage.history.checks import History
from storage.history.likeness import PastClaims
from storage.library.documents import DocumentStore
from storage.library.search import StoredLibrary
from storage.model_versions import ModelVersions
from storage.secret import Secret
from tests.stand_ins import StandInModels
from ui.services.articles import ArticleService
from ui.services.batches import BatchService
from ui.services.bundle import Services
from ui.services.checks import CheckService
from ui.services.exports import ExportService
from ui.services.library import LibraryService
from ui.services.retraining import RetrainingService
from ui.services.reviews import ReviewService
from ui.services.sources import SourceService


def services_on_stand_ins(settings):
    models, database = StandInModels(settings), Database(settings.home, settings.database_url)
    documents, history, past = DocumentStore(database), History(database), PastClaims(database)
    searched = StoredLibrary(documents, settings.chroma_url)
    vectors = StoredVectors(documents, past, models)
    versions = ModelVersions(settings.home, settings.weights)
    sources = SourceService(database, settings.allowed_hosts)
    checks = CheckService(models, versions, searched, vectors, sources, history, past)
    library = LibraryService(searched, vectors, models.analyzer, sources)
    return Services(
        checks=checks,
        articles=ArticleService(checks),
        batches=BatchService(checks),
        reviews=ReviewService(history, checks, library.forget),
        exports=ExportService(history),
        library=library,
        sources=sources,
        retraining=RetrainingService(history, versions, models),
        documents=documents,
        history=history,
        versions=versions,
        accounts=Accounts(database),
        secret=Secret(settings.home),
        database=database,
    )


@pytest.fixture(scope="session")
def build():
    """Here `desk` and `open_desk` run on the stand-in models."""
    return services_on_stand_ins
