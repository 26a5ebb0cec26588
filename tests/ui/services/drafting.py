"""A small story on the stand-in models, and ways to see where it stands."""

from engine.ingest.files import File
from storage.accounts import Person
from tests.storage.stores import use_no_chroma
from ui.services.stories import TypedDetails

MARIA, TOM = Person("maria", is_admin=False), Person("tom", is_admin=False)
CRANES, FERRY, PEARS = SENTENCES = [
    "The Quarle dock has two cranes.",
    "The Ostby ferry is painted yellow.",
    "The pear harvest was late.",
]
DRAFT = " ".join(SENTENCES)
SUPPORTED, REFUTED, UNSETTLED = "supported", "refuted", "not_enough_evidence"


def text_file(name, text):
    return File(f"{name}.txt", text.encode())


PORT = text_file("port", f"{CRANES}\n\nVisitors need a permit from the gatehouse.")
BOATS = text_file("boats", "The Ostby ferry is not painted yellow.")
FARM = text_file("farm", f"{PEARS}\n\nGrowers blame a cold spring.")


def without_libraries(monkeypatch):
    """Spares a test the wait for Chroma, and for torch, which counts the cores."""
    use_no_chroma(monkeypatch)
    monkeypatch.setattr("ui.services.worker.at_once", lambda: 2)


def finished(desk, story):
    """Does the work that is waiting, and gives the story as it then stands."""
    desk.story_worker.finish()
    return desk.stories.store.get(story.id)


def checked(desk, draft=DRAFT, sources=(PORT, BOATS), **details):
    return finished(desk, desk.stories.start(draft, MARIA, TypedDetails(**details), sources))


def saved(desk, story, *sentences):
    return finished(desk, desk.stories.save(story.id, " ".join(sentences), MARIA))


def verdicts(story):
    assert [claim.problem for claim in story.claims if claim.problem] == []
    return [claim.standing_verdict for claim in story.claims]


def check_ids(story):
    return [claim.check_id for claim in story.claims]


def roles(story):
    return {document.title: document.role for document in story.documents}


def document_id(story, title):
    return next(document.id for document in story.documents if document.title == title)
