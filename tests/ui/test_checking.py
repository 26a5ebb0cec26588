"""Stories and groups of claims through the services, on the real models."""

import pytest

from app import build_services
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.settings import Settings
from engine.ingest.requests import CheckRequest
from engine.loading import Models
from storage.accounts import OWNER
from training.generate.world import World
from ui.services.parallel import check_all, in_threads

DRAFT = """Mia Voss became harbour master in 2019. She earns £90,000 a year.
I think that is a disgrace.

Who could defend it? The Quarle dock opened in 1911. It has nine cranes."""


def test_a_storys_claims_are_checked_and_a_copy_of_it_supports_none(desk):
    port = Document.plain(
        "The Quarle dock opened in 1911.\n\nThe Quarle dock has two cranes.", id="port"
    )
    desk.library.add_documents(
        [port, Document.plain(DRAFT.replace("disgrace", "shame"), id="draft")]
    )
    story = desk.stories.start(DRAFT, OWNER)
    assert [sentence.kind for sentence in story.sentences] == [
        "claim",
        "claim",
        "opinion",
        "question",
        "claim",
        "claim",
    ]
    desk.story_worker.finish()
    verdicts = [claim.verdict for claim in desk.stories.store.get(story.id).claims]
    assert verdicts == ["not_enough_evidence", "not_enough_evidence", "supported", "refuted"]


def test_another_language_gets_a_message_and_no_verdict(desk, judge):
    with pytest.raises(FactdeskError, match="English"):
        desk.checks.check(Claim("El puente fue construido en 1998."))
    result = judge("The bridge was built in 1998.", "El puente fue construido en 1998.")
    assert result.verdict == "not_enough_evidence"
    assert "not in English" in result.notes[0]


@pytest.mark.parametrize("full_precision", [False, True])
def test_claims_checked_together_get_the_verdicts_that_they_get_alone(
    desk, tmp_path, full_precision
):
    """In full precision, or on a GPU, that is with padding and with other claims in the batch."""
    world = World(3)
    requests = [
        CheckRequest(fact.statement, [text])
        for fact in (world.fact() for _ in range(4))
        for text in (fact.proof, world.fact().proof)
    ]
    settings = Settings(home=tmp_path / "other", full_precision=True)
    other = (build_services(settings, Models(settings)) if full_precision else desk).checks
    with in_threads(other) as submit:
        together = list(check_all(other, requests, submit))
    for request, result in zip(requests, together, strict=True):
        alone = desk.checks.check(desk.checks.claim_of(request))
        assert result.verdict is alone.verdict
        assert result.confidence == pytest.approx(alone.confidence, abs=0.1)
    assert len({result.verdict for result in together}) > 1
