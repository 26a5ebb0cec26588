import datetime as dt

import numpy as np
import pytest

from engine.domain.documents import Passage, Source
from engine.language.pairs import make_pair
from engine.models.embedding import embed_passages

SOURCE = Source(id="d", date=dt.date(2025, 3, 4))


def premise(text, source=SOURCE, **known):
    return make_pair("It is so.", [Passage(source, 0, text, **known)]).premise


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("There are 48³ children.¹²˒¹³", "There are 48 children."),
        ("It cost £5m² in 2010⁴, by the 3ʳᵈ.", "It cost £5m in 2010, by the 3rd."),
        ("Of 110² cases², 4.10³ were lost.", "Of 110 cases, 4.10 were lost."),
        ("It has 3 × 10⁶ cells, or 10⁻³ each.", "It has 3 × 10^6 cells, or 10^-3 each."),
        ("It covers 5 km² and 40m³, at 2 m s⁻¹.", "It covers 5 km² and 40m³, at 2 m s⁻¹."),
    ],
)
def test_no_raised_mark_runs_into_a_figure(text, read):
    class Recorder:
        def embed(self, texts):
            self.texts = texts
            return np.zeros((len(texts), 1))

    embed_passages([Passage(SOURCE, 0, text)], embedder := Recorder())
    assert (premise(text), embedder.texts) == (read, [f"passage: {read}"])


def test_a_speakers_words_are_read_as_theirs_and_from_their_own_day():
    quoted = premise("It shut last year. (Applause.)", speaker="Mia Voss", date=dt.date(2020, 1, 5))
    assert quoted == "Mia Voss: It shut in 2019."
    assert premise("It shut.", Source(id="d", speaker="Mia Voss")) == "Mia Voss: It shut."


def test_a_list_item_is_read_after_its_lead_in_and_a_foreign_sentence_not_at_all():
    assert premise("Dues", headings=("Port", "These fell:")) == "These fell: Dues"
    assert premise("It shut. Aucune question.", headings=("Port",)) == "It shut."
