"""Which passages are ranked first, and which are read as one."""

import numpy as np

from engine.domain.documents import Passage, Source
from engine.domain.evidence import Candidate, Query, RankedPassage
from engine.retrieve.parameters import RetrievalParameters
from engine.retrieve.rarity import with_coverage
from engine.retrieve.together import together

VECTOR = np.ones(2, np.float32)


def passage(doc_id, start, text):
    return Passage(Source(id=doc_id), start, text)


def joined(claim, kept, offered=()):
    ranked = [[RankedPassage(item, 0.9) for item in kept]]
    hits = [Candidate(item, VECTOR) for item in offered]
    return [item.passage for item in together(ranked, hits, claim, RetrievalParameters())]


def test_a_figure_of_another_document_is_not_joined_to_the_subject():
    subject = passage("a", 0, "Canada published its jobs report on Friday.")
    figure = passage("b", 0, "The unemployment rate rose to 4.1 percent.")
    same = passage("b", 90, "In Canada the rate was 6.8 percent.")
    claim = "Unemployment in Canada was 4.1 percent."
    assert joined(claim, [subject, figure]) == []
    assert joined(claim, [subject, figure, same]) == [subject, same]


def test_a_vote_is_read_with_its_motion():
    motion = passage("a", 0, "Pell moved to close the lido.")
    vote, far = passage("a", 31, "The motion failed 2-5."), passage("a", 900, "The motion passed.")
    assert joined("The council closed the lido.", [motion], [far, vote]) == [motion, vote]


def test_a_rare_word_counts_for_more_than_a_common_one():
    texts = ["The council met.", "The council rose.", "The council voted.", "The lido shut."]
    hits = [Candidate(passage("a", 0, text), VECTOR) for text in texts]
    *common, rare = with_coverage(hits, Query(VECTOR, "council lido"))
    assert rare.coverage > 0.5 > common[0].coverage > 0
