"""What the Sheet tab fetches of a run: whether it has moved on, and the checked sheet."""

from fastapi import APIRouter, Response

from ui.api.common import BYTES, Injected, Text, download, gives
from ui.api.stories import Status

routes = APIRouter(prefix="/sheets", include_in_schema=False)


@routes.get("/{run_id}/status")
def sheet_status(services: Injected, run_id: Text) -> Status:
    """Whether it has changed or is still being checked."""
    run = services.sheet_runs.store.get(run_id)
    return Status(stamp=run.stamp, is_running=bool(run.due))


@routes.get("/{run_id}/checked.{ending}", **gives(BYTES))
def checked_sheet(services: Injected, run_id: Text, ending: Text) -> Response:
    """The sheet with the results that it has so far."""
    return download(*services.sheet_runs.checked_sheet(run_id, f".{ending}"))
