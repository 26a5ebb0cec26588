"""Text in the colour of what is behind it."""

import pytest

from tests.engine.ingest.markup.samples import asserted, odt, read, run, word

SEEN, PALE = "The hall seats 200.", "The hall is unsafe."
WHITE = '<w:color w:val="FFFFFF"/>'


def paragraphs(properties, after=""):
    return word(f"<w:p>{run(SEEN)}{after}</w:p><w:p>{run(PALE, properties)}</w:p>")


def styled(properties):
    style = f'<style:style style:name="P" style:family="paragraph">{properties}</style:style>'
    return odt(f'<text:p>{SEEN}</text:p><text:p text:style-name="P">{PALE}</text:p>', style)


@pytest.mark.parametrize(
    ("opening", "is_seen"),
    [
        ('<p style="color: #fff">', False),
        ('<p><font color="white">', False),
        ("<style>.a { background: rgb(0, 0, 128); color: navy }</style><p class=a>", False),
        ('<div style="background-color: navy"><p style="color: white">', True),
        ('<div style="background: url(a.png)"><p style="color: white">', True),
        ('<p style="color: white; position: absolute">', True),
        ('<link rel=stylesheet href=a.css><p style="color: white">', True),
        ('<style>@import "a.css";</style><p style="color: white">', True),
        ('<body bgcolor=black><p style="color: white">', True),
    ],
)
def test_a_page_loses_only_text_that_surely_cannot_be_seen(opening, is_seen):
    shown = asserted(read("a.html", f"<p>{SEEN}</p>{opening}{PALE}"))
    assert shown == ([SEEN, PALE] if is_seen else [SEEN])


def test_white_text_in_word_is_read_only_where_something_may_be_behind_it():
    assert asserted(read("a.docx", paragraphs(WHITE))) == [SEEN]
    shaded = paragraphs(f'{WHITE}<w:shd w:val="clear" w:fill="000080"/>')
    assert asserted(read("a.docx", shaded)) == [SEEN, PALE]
    assert asserted(read("a.docx", paragraphs(WHITE, "<w:r><w:pict/></w:r>"))) == [SEEN, PALE]


def test_white_text_in_odt_is_read_only_on_a_colour():
    white = '<style:text-properties fo:color="#ffffff"/>'
    navy = '<style:paragraph-properties fo:background-color="#000080"/>'
    assert asserted(read("a.odt", styled(white))) == [SEEN]
    assert asserted(read("a.odt", styled(navy + white))) == [SEEN, PALE]


def test_words_that_are_blacked_out_show_as_a_bar():
    name = run("Mia Voss", '<w:highlight w:val="black"/>')
    document = read("a.docx", word(f"<w:p>{run('He paid ')}{name}{run(' a fee.')}</w:p>"))
    assert asserted(document) == ["He paid ███ a fee."]
