"""Reads the settings, builds the stores, models and services, and starts the command line."""

import atexit
import gc
import io
import sys
import threading
import warnings
from contextlib import ExitStack
from functools import cache

from engine.domain.errors import FactdeskError
from engine.domain.settings import Settings
from engine.loading import Models
from engine.models.environment import set_up_libraries
from engine.sources.choices import host_of
from storage.accounts import Accounts
from storage.database import Database
from storage.embedding import StoredVectors
from storage.history.checks import History
from storage.history.likeness import PastClaims
from storage.library.documents import DocumentStore
from storage.library.search import StoredLibrary
from storage.model_versions import ModelVersions
from storage.secret import Secret
from storage.sheet_runs import SheetRuns
from storage.stories.store import StoryStore
from ui.cli.main import commands
from ui.cli.program import Program
from ui.cli.terminal import ProgressLine
from ui.services.batches import BatchService
from ui.services.bundle import Services
from ui.services.checks import CheckService
from ui.services.exports import ExportService
from ui.services.library import LibraryService
from ui.services.log import logged, start_log
from ui.services.retraining import RetrainingService
from ui.services.reviews import ReviewService
from ui.services.sheet_runs import SheetRunService
from ui.services.sources import SourceService
from ui.services.stories import StoryService
from ui.services.story_claims import StoryClaimService
from ui.services.story_work import ClaimWork, SourceWork
from ui.services.worker import Worker


def build_services(settings: Settings, models: Models) -> Services:
    """Opens the data, and gives each service the stores and models that it needs."""
    if settings.chroma_url:
        host_of(settings.chroma_url)
    database = Database(settings.home, settings.database_url)
    documents, history, past = DocumentStore(database), History(database), PastClaims(database)
    searched = StoredLibrary(documents, settings.chroma_url)
    vectors = StoredVectors(documents, past, models)
    versions = ModelVersions(settings.home, settings.weights)
    sources = SourceService(database, settings.allowed_hosts)
    checks = CheckService(models, versions, searched, vectors, sources, history, past)
    library = LibraryService(searched, vectors, models.analyzer, sources)
    stories, news = StoryStore(database), threading.Event()
    source_work, claim_work = SourceWork(library), ClaimWork(checks)
    sheet_runs = SheetRunService(SheetRuns(database), checks, news.set)
    return Services(
        checks=checks,
        stories=StoryService(stories, checks, news.set, library.forget),
        story_claims=StoryClaimService(stories, news.set),
        sheet_runs=sheet_runs,
        worker=Worker([source_work, claim_work, sheet_runs], news),
        story_worker=Worker([source_work, claim_work], news),
        batches=BatchService(checks),
        reviews=ReviewService(history, checks, claim_work, library.forget),
        exports=ExportService(history, database),
        library=library,
        sources=sources,
        retraining=RetrainingService(history, stories, versions, settings),
        documents=documents,
        history=history,
        versions=versions,
        accounts=Accounts(database),
        secret=Secret(settings.home),
        database=database,
    )


def main() -> None:
    """Runs one command. A problem ends it with one sentence."""
    set_up_libraries()
    atexit.register(gc.freeze)  # Or the exit walks every object once more.
    settings = Settings()
    start_log(settings.home)  # First, or a library sets logging up to print every request.
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # The libraries' own, which no user can act on.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        _run_command(settings)
    except FactdeskError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:  # Such as a full disk, wherever it is met.
        print(f"{error.filename or 'A file'} cannot be used: {error.strerror}.", file=sys.stderr)
        sys.exit(2)
    except Exception as error:  # noqa: BLE001  It is logged.
        sys.exit(str(logged(error)))


def _run_command(settings: Settings) -> None:
    models = Models(settings, ProgressLine())
    versions = ModelVersions(settings.home, settings.weights)
    with ExitStack() as opened:

        @cache
        def services() -> Services:
            built = build_services(settings, models)
            opened.callback(built.database.close)
            return built

        program = Program(settings, models, versions, services, build_services)
        commands(obj=program, prog_name="factdesk")


if __name__ == "__main__":
    main()
