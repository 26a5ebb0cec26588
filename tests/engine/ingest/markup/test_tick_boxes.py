import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.ingest.markup.samples import asserted, read, rtf, set_aside

PAIRS = [("☐", "☒"), ("☐", "☑"), ("[ ]", "[x]"), ("□", "■"), ("( )", "(X)"), ("○", "●")]


def table(*rows):
    cells = ("".join(f"<td>{cell}" for cell in row) for row in rows)
    return read("a.html", f"<table><tr>{'<tr>'.join(cells)}</table>")


@pytest.mark.parametrize(("empty", "ticked"), PAIRS)
@pytest.mark.parametrize(
    "form",
    [
        "Holds shares? {0} Yes {1} No",
        "Holds shares?\n{0} Yes   {1} No",
        "Holds shares?\n\n{0} Yes\n{1} No",
        "Holds shares? Yes {0} No {1}",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_question_goes_with_each_of_its_boxes(name, form, empty, ticked):
    document = read(name, form.format(empty, ticked))
    assert asserted(document) == ["Holds shares? ☒ No"]
    assert set_aside(document) == ["Holds shares? ☐ Yes"]


def test_a_statement_that_nobody_answered_asserts_nothing():
    assert asserted(read("a.txt", "She holds shares.\n\n☐ Yes ☐ No")) == []


@pytest.mark.parametrize("answer", ["No", "N/A", "False", "Does not apply"])
@pytest.mark.parametrize("statement", ["She holds shares.", "Holds shares:"])
def test_a_statement_is_asserted_only_by_a_yes(statement, answer):
    assert asserted(read("a.txt", f"{statement} ☐ Yes ☒ {answer}")) == []
    assert asserted(read("a.txt", f"{statement} ☒ Yes ☐ {answer}")) == [f"{statement} ☒ Yes"]


def test_two_questions_on_a_line_keep_their_own_answers():
    document = read("a.txt", "Shares? ☐ Yes ☒ No Land? ☒ Yes ☐ No")
    assert asserted(document) == ["Shares? ☒ No", "Land? ☒ Yes"]


def test_a_wrapped_label_stays_with_its_box():
    document = read("a.txt", "[ ] She holds shares in a firm that works for\n    Quarle Council.")
    assert asserted(document) == []


@pytest.mark.parametrize(
    "text",
    ["The court held that the [ ] tenant must pay.", "(x) The tenth ground.", "■ Dues rose."],
)
def test_marks_that_are_not_boxes_stay(text):
    assert asserted(read("a.txt", text)) == [text]


@pytest.mark.parametrize(
    ("rows", "ticked", "unticked"),
    [
        ([("☐", "She sails."), ("☒", "She rents.")], ["☒ She rents."], ["☐ She sails."]),
        ([("She sails.", "☐"), ("She rents.", "☒")], ["☒ She rents."], ["☐ She sails."]),
        ([("Sails?", "☐ Yes", "☒ No")], ["Sails? ☒ No"], ["Sails? ☐ Yes"]),
        ([("", "Yes", "No"), ("Sails?", "☐", "☒")], ["Sails? ☒ No"], ["Sails? ☐ Yes"]),
        ([("", "Yes", "No"), ("Sails?", "", "☒")], ["Sails? ☒ No"], []),
        ([("Name", "Ada"), ("Sails?", "☐")], [], ["☐ Sails?"]),
    ],
)
def test_boxes_in_cells(rows, ticked, unticked):
    document = table(*rows)
    assert [text for text in asserted(document) if "☒" in text] == ticked
    assert set_aside(document) == unticked
    assert not any("ails" in text and "☒ No" not in text for text in asserted(document))


def test_a_register_stays_a_table_without_its_unticked_boxes():
    document = table(("Town", "Paid", "Audited"), ("Quarle", 9, "☐"), ("Ostby", 7, "☒"))
    assert asserted(document) == ["Town: Quarle; Paid: 9\n\nTown: Ostby; Paid: 7; Audited: ☒"]
    assert set_aside(document) == ["Quarle ☐ Audited"]


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.sampled_from([" ", "\n", "\n\n"]))
def test_only_ticked_statements_assert(ticks, gap):
    lines = [f"{'☒' if tick else '☐'} She owns plot {n}." for n, tick in enumerate(ticks)]
    document = read("a.txt", gap.join(lines))
    assert [block.text for block in document.blocks] == lines
    assert [not block.caveat for block in document.blocks] == ticks


def test_a_struck_label_does_not_hand_its_tick_to_another():
    assert "Shares? ☒ Yes" not in asserted(read("a.md", "Shares? ☐ Yes ☒ ~~No~~"))


@pytest.mark.parametrize(
    "markup",
    [
        "<label>Shares? <input type=radio> Yes <input type=radio checked> No</label>",
        '<p>Shares? <img alt="Unchecked box"> Yes <img alt="Checked box"> No',
        '<p>Shares? <i aria-hidden="true">☐</i> Yes <i aria-hidden="true">☑</i> No',
        '<p>Shares? <font face="Wingdings">o</font> Yes <font face="Wingdings">þ</font> No',
    ],
)
def test_boxes_that_a_page_draws(markup):
    assert asserted(read("a.html", markup)) == ["Shares? ☒ No"]


def test_a_box_whose_state_was_not_saved_is_empty():
    box = r"{\field{\*\fldinst { FORMCHECKBOX }}{\fldrslt {}}}"
    assert set_aside(read("a.rtf", rtf(f"{box} She sails."))) == ["☐ She sails."]


@pytest.mark.parametrize(("empty", "ticked"), [("○", "●"), ("___", "_X_"), ("❌", "✅")])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_choices_may_be_typed_one_to_a_line(empty, ticked, gap):
    document = read("a.txt", f"{empty} The firm rents it.{gap}{ticked} The firm owns it.")
    assert asserted(document) == ["☒ The firm owns it."]
    assert set_aside(document) == ["☐ The firm rents it."]


@pytest.mark.parametrize("text", ["● Buses\n○ Fares rose.\n● Trains", "● Buses:\n○ Fares rose."])
def test_the_bullets_of_a_nested_list_are_no_choices(text):
    assert not set_aside(read("a.txt", text))
