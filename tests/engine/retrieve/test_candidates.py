import numpy as np

from engine.domain.documents import Passage, Source
from engine.domain.evidence import Candidate, Query
from engine.retrieve.candidates import from_library


def test_passages_with_a_caveat_do_not_crowd_the_others_out_of_a_search():
    caveats = ["the scan is faint"] * 60 + [""]
    ranked = [
        Candidate(Passage(Source(id="d"), start, "It shut.", caveat=caveat), np.zeros(1))
        for start, caveat in enumerate(caveats)
    ]

    class Library:
        def search(self, query, count):
            return ranked[:count]

    found = from_library(Library(), Query(np.zeros(1), "It shut."), 20)
    assert [hit.passage.start for hit in found if not hit.passage.caveat] == [60]
