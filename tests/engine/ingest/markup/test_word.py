import docx
import pytest

from engine.domain.errors import FactdeskError
from engine.language.passages import split_document
from tests.engine.ingest.markup.samples import (
    asserted,
    outline,
    read,
    run,
    saved,
    set_aside,
    word,
    zipped,
)

STYLES = """
<w:style w:type="character" w:styleId="Cut"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Cut2"><w:basedOn w:val="Cut"/></w:style>
<w:style w:type="paragraph" w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Body"><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
"""


def paragraphs(*contents):
    return read("a.docx", word("".join(f"<w:p>{content}</w:p>" for content in contents), STYLES))


def field(data="", code="", result=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    return mark("begin", data) + code + mark("separate", "") + result + mark("end", "")


def control(settings, text):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    "void",
    [
        run("X", "<w:strike/>"),
        run("X", "<w:dstrike/>"),
        run("X", "<w:vanish/>"),
        run("X", '<w:rStyle w:val="Cut2"/><w:dstrike w:val="0"/>'),
        "<w:del><w:r><w:delText>X</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('X')}</w:moveFrom>",
        control("<w:showingPlcHdr/>", "Choose an item."),
        field(code=field(result=run("X"))),
    ],
    ids=range(8),
)
def test_struck_and_hidden_runs_are_left_out(void):
    assert paragraphs(run("The rent is ") + void + run(" £24.")).text == "The rent is £24."


@pytest.mark.parametrize(
    "shown",
    [
        run("£24", '<w:rStyle w:val="Cut"/><w:strike w:val="false"/>'),
        f"<w:ins>{run('£24')}</w:ins>",
        f"<w:moveTo>{run('£24')}</w:moveTo>",
        run("£24", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"),
        f'<w:fldSimple w:instr="REF a">{run("£24")}</w:fldSimple>',
        field(code="<w:r><w:instrText>REF a</w:instrText></w:r>", result=run("£24")),
        control("<w:text/>", "£24"),
        field(
            '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="£18"/>'
            '<w:listEntry w:val="£24"/></w:ddList></w:ffData>'
        ),
    ],
    ids=range(8),
)
def test_changes_and_fields_read_as_they_are_shown(shown):
    assert paragraphs(run("Rent: ") + shown).text == "Rent: £24"


def test_a_paragraphs_style_hides_it_and_an_outline_level_alone_makes_no_heading():
    styled = '<w:pPr><w:pStyle w:val="{}"/></w:pPr>'.format
    document = paragraphs(
        styled("Secret") + run("X"), styled("Heading2") + run("Dues"), styled("Body") + run("Up.")
    )
    assert outline(document) == [("heading", 2, "Dues"), ("paragraph", 0, "Up.")]


@pytest.mark.parametrize(
    "box",
    [
        lambda on: control(f'<w14:checkbox><w14:checked w14:val="{on}"/></w14:checkbox>', "○●"[on]),
        lambda on: field(
            f'<w:ffData><w:checkBox><w:default w:val="{on}"/></w:checkBox></w:ffData>'
        ),
        lambda on: field(
            f'<w:ffData><w:checkBox><w:default w:val="{1 - on}"/><w:checked w:val="{on}"/>'
            "</w:checkBox></w:ffData>"
        ),
        lambda on: f'<w:r><w:sym w:font="Wingdings" w:char="{("F0A8", "F0FE")[on]}"/></w:r>',
        lambda on: run("£R"[on], '<w:rFonts w:ascii="Wingdings 2"/>'),
    ],
)
def test_each_sort_of_tick_box(box):
    document = paragraphs(box(0) + run(" She sails."), box(1) + run(" She rents."))
    assert (set_aside(document), asserted(document)) == (["☐ She sails."], ["☒ She rents."])


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
    assert asserted(paragraphs(run("Dues ") + drawing + run("rose."))) == [
        "Dues rose.",
        "In a box.",
    ]


def test_a_footnote_is_a_block_unless_its_mark_is_struck():
    mark = '<w:r><w:rPr>{}</w:rPr><w:footnoteReference w:id="{}"/></w:r>'.format
    power = run("2", '<w:vertAlign w:val="superscript"/>')
    body = run("48") + mark("<w:strike/>", 4) + mark("", 7) + run(" on 9 m") + power
    notes = (f'<w:footnote w:id="{n}"><w:p>{run(f"Note {n}.")}</w:p></w:footnote>' for n in (4, 7))
    parts = {
        "word/document.xml": f'<w:a xmlns:w="w"><w:body><w:p>{body}</w:p></w:body></w:a>',
        "word/_rels/document.xml.rels": '<a><b Type="x/footnotes" Target="notes.xml"/></a>',
        "word/notes.xml": f'<w:footnotes xmlns:w="w">{"".join(notes)}</w:footnotes>',
    }
    assert outline(read("a.docx", zipped(parts))) == [
        ("paragraph", 0, "48¹ on 9 m²"),
        ("footnote", 0, "¹ Note 7."),
    ]


def test_word_gives_its_title_and_its_tables_rows_and_no_creation_date():
    made = docx.Document()
    made.add_heading("Fines", 0)
    table = made.add_table(3, 3)
    texts = ("Town", "Year", "Fines", "Quarle", "2020", "90", "", "2021", "70")
    for cell, text in zip(table._cells, texts, strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document = read("a.docx", saved(made.save))
    assert (document.title, document.publisher, document.date) == ("Fines", "", None)
    last = split_document(document)[-1]
    assert last.text == "Town: Quarle; Year: 2021; Fines: 70"
    assert str(last.location) == "table 1, row 3"


def test_a_file_with_a_password_is_refused():
    with pytest.raises(FactdeskError, match="has a password"):
        read("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600))
