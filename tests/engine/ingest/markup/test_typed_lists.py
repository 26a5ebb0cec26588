import pytest

from engine.language.passages import lead_in, split_document
from tests.engine.ingest.markup.samples import read, run, word

LEAD = "The audit found no sign that:"


def lead_ins(name, data):
    return [lead_in(passage) for passage in split_document(read(name, data))]


@pytest.mark.parametrize("marks", [("(a)", "(b)"), ("i.", "ii."), ("•", "•"), ("1)", "2)")])
@pytest.mark.parametrize("numbers", [("", ""), ("4. ", "5. ")])
def test_typed_items_keep_their_lead_in_and_the_next_paragraph_has_none(marks, numbers):
    lines = [
        numbers[0] + LEAD,
        f"{marks[0]} cash was stolen; or",
        f"{marks[1]} bills were forged.",
        f"{numbers[1]}The books were late.",
    ]
    expected = ["", numbers[0] + LEAD, numbers[0] + LEAD, ""]
    assert lead_ins("a.docx", word("".join(f"<w:p>{run(x)}</w:p>" for x in lines))) == expected
    assert lead_ins("a.txt", "\n\n".join(lines)) == expected


def test_an_item_of_a_list_may_be_the_lead_in_of_another():
    page = f"<ol><li>{LEAD}<ol><li>cash was stolen.</ol><li>The books were late.</ol>"
    assert lead_ins("a.html", page) == ["", LEAD, ""]
