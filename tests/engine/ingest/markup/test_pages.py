import datetime as dt

import pytest

from engine.domain.errors import FactdeskError
from engine.domain.locations import Location
from engine.ingest.html import html_blocks
from engine.language.passages import split_document
from tests.engine.ingest.markup.samples import asserted, outline, read, set_aside

STORY = "<h1>New gym</h1><p>The school will get a gym, the county said.</p>"
SEEN = ["New gym", "The school will get a gym, the county said."]
LINKS = '<ul><li><a href="/a">Head sacked for theft</a><li><a href="/b">Pool shuts</a></ul>'


def page(markup):
    return read("a.html", markup)


@pytest.mark.parametrize(
    "void",
    [
        "<s>X</s>",
        "<strike>X</strike>",
        "<del>X</del>",
        '<span style="TEXT-DECORATION: underline line-through">X</span>',
        '<style>.c3, .c4{text-decoration-line:line-through}</style><b class="c3"><i>X</i></b>',
        '<style>@media screen{p > .a{display:none}}</style><span class="a">X</span>',
        '<style>.a{display:none!important}</style><i class="a" style="display:inline">X</i>',
        '<style>.a{position:absolute;left:-9999px}</style><span class="a">X</span>',
        '<style>.a{position:absolute;clip:rect(0,0,0,0)}</style><span class="a">X</span>',
        '<span class="sr-only">X</span>',
        "<span hidden>X</span>",
        '<span style="visibility:hidden">X</span>',
        '<span style="font-size:0">X</span>',
        '<span style="opacity:0">X</span>',
        "<!-- X --><template>X</template><script>X</script>",
    ],
)
def test_struck_and_hidden_text_is_left_out(void):
    assert page(f"<p>The rent is {void} £24.</p>").text == "The rent is £24."


@pytest.mark.parametrize(
    "style",
    [
        "@media print{.a{display:none}}",
        "@media (max-width: 600px){.a{display:none}}",
        ".a{display:none} @media (min-width: 40em){.a{display:block}}",
        "#b{display:block} .a{display:none}",
        ".a::before, .a:hover{display:none}",
        "body{display:none}",
        ".a{opacity:0;transition:opacity 1s}",
    ],
)
def test_text_that_a_desktop_shows_is_kept(style):
    assert page(f'<style>{style}</style><p class="a" id="b">Dues rose.').text == "Dues rose."


def test_striking_holds_across_paragraphs():
    assert page("<s><p>One.</p><p>Two.</p></s><p>Three.</p>").text == "Three."


def test_raised_text_stays_apart_and_notes_are_footnotes():
    document = page(
        '<style>.up{vertical-align:super}</style><p>48<sup>3</sup> and 7<span class="up">12</span>'
        ' on the 3<sup>rd</sup>, CO<sub>2</sub>.<ol class="footnotes"><li><p>An estimate.</ol>'
    )
    assert outline(document) == [
        ("paragraph", 0, "48³ and 7¹² on the 3rd, CO2."),
        ("footnote", 0, "An estimate."),
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<!doctype html><title>Pool</title><article><p>It opens at six.</p></article>",
        "<html><head><title>Pool</title><main>It opens at six.</main>",
        "<html><body></body></html><p>It opens at six.",
        '<html><head><script src="a.js"/></head><body><p>It opens at six.</p></body></html>',
        "<div>" * 3000 + "It opens at six.",
    ],
    ids=range(5),
)
def test_a_page_with_missing_tags_is_read(markup):
    assert page(markup).text == "It opens at six."


@pytest.mark.parametrize(
    "around",
    [
        '<section class="comment-list"><p>The head stole.</p></section>',
        '<ol class="commentlist"><li>The head stole.</ol>',
        '<div id="disqus_thread">The head stole.</div>',
        '<div class="ArticleComments_root__x1">The head stole.</div>',
        '<div itemscope itemtype="https://schema.org/Comment">The head stole.</div>',
        f'<div id="comments">{"<p>The head stole the money.</p>" * 90}</div>',
        "<h2>Comments (2)</h2><div><h3>Gull</h3><p>The head stole.</p></div>",
        "<div><div><h3>3 thoughts on “New gym”</h3></div><p>The head stole.</p></div>",
        "<h2>Readers’ comments</h2>The head stole.",
        f"<nav>{LINKS}</nav><footer>Port News is the best.</footer>",
        '<div class="cookie-banner"><p>Choose what we store.</p></div>',
        "<div><p>We use cookies to count visits.</p></div>",
        '<div class="share-bar">Send this to a friend</div>',
        '<div class="related-stories"><h4>Head sacked</h4><p>She stole.</p></div>',
        f'<div class="story-promo-v2 gridlike">{LINKS}</div>',
        f"<h2>Most read</h2>{LINKS}",
        '<h2>More stories</h2><h3><a href="/a">Head sacked</a></h3><p>She stole.</p>',
        '<p>READ MORE: <a href="/a">Head sacked for theft</a></p>',
        "<aside><p>The head stole.</p></aside>",
        LINKS + LINKS,
        '<p><a href="/a"><b>Head is sacked for theft</b></a></p>',
        "<div><h3>What readers are saying (14)</h3><div>The head stole.</div></div>",
        2 * "<div><b>Gull</b><p>The head stole.</p><div><button>Reply</button></div></div>",
        "<h2>Comments</h2><p>The head stole.</p>",
        "<section><h2>Have your say</h2><div><b>Gull</b><p>The head stole.</p></div></section>",
        "<ul>" + 3 * '<li><a href="/a">Head sacked</a> 2 hours ago' + "</ul>",
    ],
    ids=lambda around: around[:40],
)
@pytest.mark.parametrize("frame", ["<main><article>{}</article>{}</main>", "{}{}"])
def test_what_stands_around_the_article_is_left_out(around, frame):
    assert asserted(page(frame.format(STORY, around))) == SEEN


@pytest.mark.parametrize(
    "part",
    [
        '<section id="public-comments"><h2>Public comments</h2><p>{}</p></section>',
        '<section id="social-care"><p>{}</p></section>',
        '<section id="social-media"><h2>Social media</h2><p>{}</p></section>',
        '<div class="share-price"><p>{}</p></div>',
        "<aside><h3>In figures</h3><p>{}</p></aside>",
        "<footer>{}</footer>",
        f"<h3>Related</h3>{LINKS}<p>{{}}</p>",
        '<h4><a href="#c">3 comments</a></h4><p>{}</p>',
        "<h2>Comments</h2><p>Hm.</p><h2>Costs</h2><p>{}</p>",
        '<table><tr><th>Town<th>Comments<tr><td>Quarle<td class="comments">{}</table>',
        "<h2>Comments</h2><p>{}</p>",
        "<h2>Recommended actions</h2><ul><li>{}</ul>",
        "<details><summary>Costs</summary>{}</details>",
    ],
    ids=lambda part: part[:40],
)
def test_no_part_of_the_article_is_lost(part):
    markup = f'<div class="sidebar comments"><article>{STORY}{part.format("It costs £2m.")}'
    assert "It costs £2m." in page(markup).text


def test_a_page_of_comments_alone_has_no_text():
    with pytest.raises(FactdeskError, match="has no text"):
        page('<div id="comments">The head stole.</div>')


def test_a_form_gives_its_values_and_its_ticked_boxes():
    document = page(
        """<form><div><label for="n">Name</label></div><input id="n" value="Ada Renwick">
        <p><label>Ward: <select><option>East<option selected>West</select></label>
        <p><input placeholder="Jo Bloggs"><input type="hidden" value="X">
        <fieldset><legend>Holds shares?</legend><label>Yes <input type="radio"></label>
        <input type="radio" id="no" checked hidden><label for="no">No</label></fieldset>
        <p><input type="checkbox"> She owns a boat.<br><input type="checkbox" checked> She rents.
        <div><input type="checkbox"><p>She is a director.</p></div></form>"""
    )
    assert asserted(document) == [
        "Name: Ada Renwick",
        "Ward: West",
        "Holds shares? ☒ No",
        "☒ She rents.",
    ]
    assert set_aside(document) == [
        "Holds shares? ☐ Yes",
        "☐ She owns a boat.",
        "☐ She is a director.",
    ]
    assert {block.kind for block in document.blocks} == {"form_field"}


def test_a_page_gives_its_details_and_its_tables_headers():
    markup = """<title>Port news</title><meta charset="iso-8859-15">
    <meta property="article:published_time" content="2024-03-14"><nav>Home</nav>
    <p>Dues are <b>€3</b>.<!-- x --></p><p style="display: none">Dues are free.</p>
    <table><tr><th rowspan=2>Town<th colspan=2>Fines<tr><th>2020<th>2021
    <tr><td>Quarle<td>9<td>12</table>""".encode("iso-8859-15")
    document = read("a.HTML", markup)
    assert (document.title, document.date) == ("Port news", dt.date(2024, 3, 14))
    assert document.text == "Dues are €3.\n\nTown: Quarle; Fines 2020: 9; Fines 2021: 12"


def test_blocks_have_kinds_and_only_tables_with_text_are_counted():
    document = page(
        """<h2>Dues</h2><p>They rose.</p><ul><li><p>By half</ul>
        <table><tr><th><td><tr><th><td></table>
        <table><tr><th>Owner<td>Mia Voss<tr><th>Cranes<td>2</table>"""
    )
    kinds = [(block.kind, block.level) for block in document.blocks]
    assert kinds == [("heading", 2), ("paragraph", 0), ("list_item", 0), ("table", 0)]
    last = split_document(document)[-1]
    assert (last.text, last.location) == ("Cranes: 2", Location(table=1, range="2:2"))


@pytest.mark.parametrize(
    "opening", ["<table><caption>Table 1: Fines</caption>", "<p>Table 1: Fines</p><table>"]
)
def test_a_table_has_its_caption_and_notes(opening):
    rows = "<tr><th>Town<th>Paid<tr><td>Quarle<td>9<tr><td>Ostby<td>7</table>"
    document = page(f"{opening}{rows}<p>Source: the port.</p>")
    (table,) = (block.table for block in document.blocks if block.table)
    assert (table.caption, table.notes) == ("Table 1: Fines", ("Source: the port.",))
    assert [document.text.count(text) for text in ("Table 1: Fines", "Source: the port.")] == [1, 1]


def test_a_layout_table_is_read_as_text_and_the_table_in_it_as_a_table():
    inner = "<table><tr><th>Town<th>Paid<tr><td>Quarle<td>9</table>"
    document = page(f"<table><tr><td>{LINKS}{LINKS}<td>{STORY}{inner}<tr><td><td>Ends.</table>")
    assert asserted(document) == [*SEEN, "Town: Quarle; Paid: 9", "Ends."]


def test_a_table_that_spans_to_a_huge_size_is_refused():
    rows = "<tr><td colspan=1000 rowspan=9999>a<td>b" + "<tr><td>c<td>d" * 3000
    with pytest.raises(FactdeskError, match="2 million cells"):
        page(f"<table>{rows}</table>")


def test_terms_keep_their_definitions_and_a_selector_removes_parts():
    blocks = html_blocks('<dl><dt>Owner<dd>Mia Voss</dl><p class="x">Edit</p>', without=".x")
    assert [block.text for block in blocks] == ["Owner: Mia Voss"]


def test_a_bold_line_above_prose_is_a_heading():
    prose = " ".join(["Dues rose by half."] * 10)
    assert outline(page(f"<h2>Port</h2><p><b>Dues</b><br>{prose}<p><b>Fares</b><p>Up.")) == [
        ("heading", 2, "Port"),
        ("heading", 3, "Dues"),
        ("paragraph", 0, prose),
        ("heading", 3, "Fares"),
        ("paragraph", 0, "Up."),
    ]


def test_pictures_of_ticks_and_crosses_are_a_tables_answers():
    table = (
        '<table><tr><th>Home<th>Alarm<th>Lift<tr><td>Oak<td><img alt="Cross"><td><img alt="Yes">'
    )
    assert page(table).text == "Home: Oak; Alarm: No; Lift: Yes"


@pytest.mark.parametrize("name", ['aria-label="Reader discussion"', 'class="community-opinions"'])
def test_comments_go_by_other_names(name):
    assert asserted(page(f"<main>{STORY}<div {name}><p>The head stole.</p></div></main>")) == SEEN
