from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.drafts import DraftScope
from engine.domain.evidence import Candidate
from engine.language.passages import split_document
from engine.retrieve.admission import on_the_drafts_subject

TEXTS = {"own": "Nine came.", "other": "Eight members attended.", "named": "Quarle sent eight."}


def test_beside_a_storys_sources_a_passage_must_be_on_the_sentences_subject():
    documents = [Document.plain(text, id=name) for name, text in TEXTS.items()]
    found = [Candidate(split_document(document)[0], None) for document in documents]

    def kept(sentence, *sources):
        claim = Claim(sentence, draft=DraftScope(sources))
        return [hit.passage.source.id for hit in on_the_drafts_subject(claim, sentence, found)]

    assert kept("All nine members attended.", "own") == ["own"]
    assert kept("All nine members from Quarle attended.", "own") == ["own", "named"]
    assert kept("All nine members attended.") == list(TEXTS)
