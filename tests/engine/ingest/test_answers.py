import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.ingest.markup.samples import asserted, read, run, set_aside, word

FINED, LICENSED = "The firm was fined for pollution", "The firm holds a licence"


def drop_down(answer):
    settings = "<w:sdtPr><w:dropDownList/></w:sdtPr>"
    return f"<w:sdt>{settings}<w:sdtContent>{run(answer)}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", f"{FINED},No\n{LICENSED},Yes"),
        ("a.csv", f"Question,Response\n{FINED},No\n{LICENSED},Yes"),
        ("a.csv", f"#,Statement,Answer,Remark\n1,{FINED},N/A,Checked\n2,{LICENSED},Yes,Seen"),
        ("a.csv", f"Declaration,Yes,No\n{FINED},,X\n{LICENSED},X,"),
        ("a.csv", f"Declaration,Yes,No\n{LICENSED},✓,\n{FINED},,"),
        ("a.csv", f"Standard,Met\n{FINED},✗\n{LICENSED},✓"),
        ("a.txt", f"{FINED}: No\n{LICENSED}: Yes"),
        ("a.html", f"<dl><dt>{FINED}<dd>No<dt>{LICENSED}<dd>Yes</dl>"),
        ("a.html", f"<p><label>{FINED} <select><option selected>No</select></label><p>{LICENSED}"),
        ("a.docx", f"<w:p>{run(FINED + ' ')}{drop_down('No')}</w:p><w:p>{run(LICENSED)}</w:p>"),
        (
            "a.docx",
            f"<w:p>{run(FINED)}</w:p><w:p>{drop_down('No')}</w:p><w:p>{run(LICENSED)}</w:p>",
        ),
    ],
)
def test_a_statement_that_is_not_answered_yes_decides_nothing(name, data):
    document = read(name, word(data) if name == "a.docx" else data)
    kept, (denied,) = " ".join(asserted(document)), set_aside(document)
    assert (LICENSED in kept, FINED in kept) == (True, False)
    assert (LICENSED in denied, FINED in denied) == (False, True)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "Question,Answer\nWas the firm fined?,No\nIs it licensed?,Yes"),
        ("a.csv", "Fault,Repaired\nThe roof leaks,No\nThe lift is stuck,Yes"),
        ("a.csv", "Member,Yes,No\nCllr Ada Renwick,,X\nCllr Tom Achebe,X,"),
        ("a.csv", "Work,Status,Cost\nMend the old roof,None,400\nPaint the hall,Yes,90"),
        ("a.txt", "She was asked twice. Her answer was the same: no"),
    ],
)
def test_other_answers_count(name, data):
    assert set_aside(read(name, data)) == []


@given(st.lists(st.sampled_from(["Yes", "No", "N/A"]), min_size=2, max_size=8))
def test_each_row_is_kept_once_with_its_answer_and_its_place(answers):
    rows = [(f"The firm has permit {chr(65 + n)}", answer) for n, answer in enumerate(answers)]
    document = read("a.csv", "\n".join(map(",".join, rows)))
    found = sorted(
        (row.location.range, row.label, row.cells[0].text, not block.caveat)
        for block in document.blocks
        for row in block.table.rows
    )
    assert found == [(f"A{n}:B{n}", *row, row[1] == "Yes") for n, row in enumerate(rows, start=1)]


@pytest.mark.parametrize(
    "rows",
    [
        f"Statement,Tick if true\n{FINED}.,\n{LICENSED}.,✓\nIt is insured.,✓",
        f"Statement,Applies\n{LICENSED}.,X\nIt is insured.,X\n{FINED}.,",
        f"{FINED}.,\n{LICENSED}.,✓",
    ],
)
def test_a_checklists_row_without_a_tick_decides_nothing(rows):
    document = read("a.csv", rows)
    (kept,), (unticked,) = asserted(document), set_aside(document)
    assert LICENSED in kept
    assert FINED not in kept
    assert FINED in unticked
