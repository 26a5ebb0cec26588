"""What app.py builds and hands to the pages, the command line and the API."""

from dataclasses import dataclass
from functools import cached_property

from storage.accounts import Accounts
from storage.database import Database
from storage.history.checks import History
from storage.library.documents import DocumentStore
from storage.model_versions import ModelVersions
from storage.secret import Secret
from ui.services.batches import BatchService
from ui.services.checks import CheckService
from ui.services.exports import ExportService
from ui.services.library import LibraryService
from ui.services.retraining import RetrainingService
from ui.services.reviews import ReviewService
from ui.services.sheet_runs import SheetRunService
from ui.services.sources import SourceService
from ui.services.stories import StoryService
from ui.services.story_claims import StoryClaimService
from ui.services.viewer import ViewerService
from ui.services.worker import Worker


@dataclass(frozen=True)
class Services:
    """The services that change things, and the stores that the interfaces only read.

    The desk runs `worker` behind its pages, and a command runs `story_worker` on one story.
    """

    checks: CheckService
    stories: StoryService
    story_claims: StoryClaimService
    sheet_runs: SheetRunService
    worker: Worker
    story_worker: Worker
    batches: BatchService
    reviews: ReviewService
    exports: ExportService
    library: LibraryService
    sources: SourceService
    retraining: RetrainingService
    documents: DocumentStore
    history: History
    versions: ModelVersions
    accounts: Accounts
    secret: Secret
    database: Database

    @cached_property
    def viewer(self) -> ViewerService:
        """Opens what the library and the history hold. It changes nothing."""
        return ViewerService(self.documents, self.history)
