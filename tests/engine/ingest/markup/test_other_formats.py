"""OpenDocument text, RTF and slides."""

import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.engine.ingest.markup.samples import (
    asserted,
    odt,
    outline,
    read,
    rtf,
    run,
    saved,
    set_aside,
    word,
)

ODT_STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text"><style:text-properties {setting}/>'
    "</style:style>"
    for name, setting in {
        "struck": 'style:text-line-through-style="solid"',
        "hidden": 'text:display="none"',
        "raised": 'style:text-position="super 58%"',
    }.items()
)
LOOKS = {
    "plain": ("", "", "span"),
    "struck": ("<w:strike/>", r"\strike ", "s"),
    "hidden": ("<w:vanish/>", r"\v ", "span hidden"),
    "raised": ('<w:vertAlign w:val="superscript"/>', r"\super ", "sup"),
}
LEASE = [
    ("heading", 2, "Lease"),
    ("paragraph", 0, "The rent is £24¹ a year."),
    ("list_item", 0, "Paid in May"),
    ("form_field", 0, "Sublet? ☐ Yes"),
    ("form_field", 0, "Sublet? ☒ No"),
    ("table", 0, "Town: Quarle; Fines 2020: 9; Fines 2021: 12"),
    ("footnote", 0, "¹ Before tax."),
]


@given(st.lists(st.tuples(st.sampled_from(list(LOOKS)), st.integers(0, 9)), max_size=8))
def test_runs_read_the_same_in_every_format(runs):
    runs = [("plain", "Rent "), *runs]
    shown = (
        "⁰¹²³⁴⁵⁶⁷⁸⁹"[text] if look == "raised" else str(text)
        for look, text in runs
        if look in ("plain", "raised")
    )
    spans = "".join(f'<text:span text:style-name="{k}">{text}</text:span>' for k, text in runs)
    files = {
        "a.odt": odt(f"<text:p>{spans}</text:p>", ODT_STYLES),
        "a.rtf": rtf("".join(f"{{{LOOKS[look][1]}{text}}}" for look, text in runs)),
        "a.html": "".join(f"<{LOOKS[k][2]}>{text}</{LOOKS[k][2].split()[0]}>" for k, text in runs),
        "a.docx": word(f"<w:p>{''.join(run(text, LOOKS[k][0]) for k, text in runs)}</w:p>"),
    }
    assert {read(name, data).text for name, data in files.items()} == {"".join(shown).strip()}


def test_an_open_document_reads_as_it_is_shown():
    cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>".format
    tall = cell('table:number-rows-spanned="2"', "Town")
    wide = cell('table:number-columns-spanned="2"', "Fines")
    covered = "<table:covered-table-cell/>"
    body = f"""<text:tracked-changes><text:deletion><text:p>X</text:p></text:deletion>
    </text:tracked-changes><office:forms><form:form><form:checkbox form:id="y" form:label="Yes"/>
    <form:checkbox form:id="n" form:label="No" form:current-state="checked"/></form:form>
    </office:forms><text:h text:outline-level="2">Lease</text:h>
    <text:p>The rent<text:s/>is £24<text:note><text:note-citation>1</text:note-citation>
    <text:note-body><text:p>Before tax.</text:p></text:note-body></text:note> a year.
    <office:annotation><text:p>X</text:p></office:annotation></text:p>
    <text:section text:display="none"><text:p>X</text:p></text:section>
    <text:list><text:list-item><text:p>Paid in May</text:p></text:list-item></text:list>
    <text:p>Sublet? <draw:control draw:control="y"/><draw:control draw:control="n"/></text:p>
    <table:table><table:table-header-rows><table:table-row>{tall}{wide}{covered}</table:table-row>
    <table:table-row>{covered}{cell("", 2020)}{cell("", 2021)}</table:table-row>
    </table:table-header-rows><table:table-row>{cell("", "Quarle")}{cell("", 9)}{cell("", 12)}
    </table:table-row></table:table>"""
    assert outline(read("a.odt", odt(body))) == LEASE


def test_rich_text_reads_as_it_is_shown():
    body = r"""{\info{\title Quay lease}}{\header X\par}\pard\s2 Lease\par
\pard The rent is {\deleted X}{\striked1 X}\'a324{\super\chftn{\footnote\pard\chftn Before tax.}}
 a year.{\*\annotation X}{\pict\bin3 }}}}\par
{\listtext\f1 \'a7\tab}\pard\ls1 Paid in May\par
\pard Sublet? {\f1 \'a8} Yes {\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25
\ffdefres1}}}{\fldrslt}} No\par
\trowd\trhdr\clvmgf\cellx1000\cellx3000\pard\intbl Town\cell Fines\cell\row
\trowd\trhdr\clvmrg\cellx1000\cellx2000\cellx3000\pard\intbl\cell 2020\cell 2021\cell\row
\trowd\cellx1000\cellx2000\cellx3000\pard\intbl Quarle\cell 9\cell 12\cell\row\pard"""
    document = read("a.rtf", rtf(body))
    assert (document.title, outline(document)) == ("Quay lease", LEASE)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"caf\'e9 \{a\}\\", "café {a}\\"),
        (r"\u8364?5 {\uc2\u8364\'80\'806}", "€5 €6"),
        (r"a \u-10179?\u-8704?", "a 😀"),
        (r"{\f2 \'c4\'e0}", "Да"),
        (r"\strike X\strike0 a \v X\plain b", "a b"),
        (r'{\field{\*\fldinst HYPERLINK "http://a.example"}{\fldrslt Dues}}', "Dues"),
    ],
)
def test_rich_texts_characters(written, text):
    assert read("a.rtf", rtf(written)).text == text


def test_rich_text_that_is_cut_short_says_so():
    document = read("a.rtf", rtf("Dues rose.")[:-1])
    assert document.text == "Dues rose."
    assert document.notes == ("a.rtf is cut short, so its end is missing.",)


def test_slides_cite_their_number_and_keep_their_notes_apart():
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    first.shapes.title.text, hidden.shapes.title.text = "Port dues", "Dues are free"
    hidden.element.set("show", "0")
    paragraph = first.placeholders[1].text_frame.paragraphs[0]
    looks = {"Up ": {}, "9": {"strike": "sngStrike"}, "48": {}, "3": {"baseline": "30000"}}
    for text, look in looks.items():
        (added := paragraph.add_run()).text = text
        added.font._element.attrib.update(look)
    first.notes_slide.notes_text_frame.text = "Say that they fell."
    first.shapes.add_textbox(-900, 0, 100, 100).text_frame.text = "Beside the slide"
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text_frame.text = "In a group."
    table = last.shapes.add_table(2, 2, 0, 0, 900, 900).table
    for cell, text in zip(table.iter_cells(), ("Town", "Paid", "Quarle", "9"), strict=True):
        cell.text = text
    (figures := CategoryChartData()).categories = ["Quarle"]
    figures.add_series("Paid", [9])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 900, 900, figures)

    document = read("a.pptx", saved(deck.save))
    assert asserted(document) == ["Port dues", "Up 48³", "In a group.", "Town: Quarle; Paid: 9"]
    assert set_aside(document) == ["Say that they fell."]
    assert [block.locations[0][1].page for block in document.blocks] == [1, 1, 1, 3, 3]
    assert document.title == "Port dues"
    assert document.notes == ("The charts on slide 3 of a.pptx were not read.",)
