import datetime as dt

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.language.passages import split_document
from engine.language.premises import full_premise

LONG = "The dues rose " + "and rose " * 20 + "again."


def passages(*blocks):
    return split_document(Document(id="d", title="Debate", date=dt.date(2024, 5, 3), blocks=blocks))


def test_a_passage_is_read_with_its_title_date_heading_and_speaker():
    _, turn = passages(
        Block("The pier", kind="heading", level=2),
        Block("I sold it last year.", kind="turn", speaker="Mia Voss"),
    )
    read = 'Debate (3 May 2024). The pier: Mia Voss said: "I sold it in 2023."'
    assert full_premise("A claim.", [turn]) == read


def test_the_sentence_before_comes_only_from_the_same_block():
    _, own = passages(Block(f"Ships came. {LONG}"))
    _, after_a_box = passages(Block("☐ Ships came.", caveat="its box is empty"), Block(LONG))
    assert full_premise("A claim.", [own]) == f"Debate (3 May 2024). Ships came. {LONG}"
    assert full_premise("A claim.", [after_a_box]) == f"Debate (3 May 2024). {LONG}"


def test_passages_read_together_keep_their_order_and_show_what_is_between_them():
    first, _, third = passages(Block("Dues rose."), Block("Gulls nest."), Block("Fares fell."))
    read = "Debate (3 May 2024). Dues rose. ... Fares fell."
    assert full_premise("A claim.", [third, first]) == read


def test_a_motion_is_read_with_its_outcome():
    motion, *_ = passages(Block(f"{LONG} The motion failed 4:5 {'and failed ' * 20}at noon."))
    assert full_premise("A claim.", [motion]).endswith("again. The motion failed.")
