import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.domain.locations import Line, Location
from engine.ingest.turns import with_turns
from engine.language.passages import split_document
from tests.engine.ingest.speech.reading import read, said

ASKED, ANSWERED, ENDED = "Will you close the dock?", "I will close it in May.", "Thank you."
QUILL, BRANDT = "Dara Quill", "Ivo Brandt"


def turns(text, **details):
    blocks = with_turns(Document.plain(text, id="d", **details)).blocks
    return [(block.speaker, " ".join(block.text.split())) for block in blocks]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "form",
    [
        "{name}: {words}",
        "{capitals}:  {words}",
        "**{name}:** {words}",
        "{capitals} (D-NY), HARBOUR BOARD: {words}",
        "{name}:\n{words}",
        ">> {capitals}: {words}",
        "[00:00:0{n}] {name}: {words}",
        "{name}  0:0{n}\n{words}",
        "{name} (00:0{n}):\n{words}",
        "{name}: (00:0{n})\n{words}",
        "[{name}] 10:02:0{n}\n{words}",
        "00:00:0{n} {name}\n{words}",
        "0:0:{n}.0 --> 0:0:9.0\n{name}\n{words}",
        "{name}\n{words}",
        "{name} -- Chief Executive Officer\n\n{words}",
    ],
)
def test_each_way_of_labelling_a_turn_reads_the_same(form, gap):
    spoken = [(QUILL, ASKED), (BRANDT, ANSWERED), (QUILL, ENDED)]
    text = gap.join(
        form.format(name=name, capitals=name.upper(), words=words, n=n)
        for n, (name, words) in enumerate(spoken)
    )
    assert turns(text) == said("a.txt", text) == said("a.md", text) == spoken


@pytest.mark.parametrize(
    ("one", "other", "names"),
    [
        ("JUSTICE KAGAN:", "MR. O'NEIL:", ("Justice Kagan", "Mr. O'Neil")),
        ("Chairman GRAVES.", "Mr. McCoy.", ("Chairman Graves", "Mr. McCoy")),
        ("The CHAIRMAN.", "Ms. LEE of Ohio.", ("The Chairman", "Ms. Lee of Ohio")),
        ("Q   ", "THE PRESIDENT:", ("Questioner", "The President")),
        ("Q.", "A.", ("Questioner", "Answerer")),
        ("Q", "A", ("Questioner", "Answerer")),
        ("BY MS. VOSS:\nQ.", "A.", ("Ms. Voss", "Answerer")),
        ("SPEAKER_00:", "Speaker 2:", ("Speaker 00", "Speaker 2")),
        ("Interviewer:", "Élodie:", ("Interviewer", "Élodie")),
    ],
)
def test_titles_and_roles_are_speakers(one, other, names):
    text = f"{one} {ASKED}\n{other} {ANSWERED}"
    assert turns(text) == said("a.txt", text) == [(names[0], ASKED), (names[1], ANSWERED)]


def test_turns_are_found_in_text_web_pages_and_word():
    lines = [f"QUILL: {ASKED}", f"BRANDT: {ANSWERED}", "It loses money."]
    word = docx.Document()
    for line in lines:
        word.add_paragraph(line)
    word.save(data := io.BytesIO())
    page = "<body>" + "".join(f"<p>{line}</p>" for line in lines)
    for name, file in {
        "a.txt": "\n\n".join(lines),
        "a.html": page,
        "a.docx": data.getvalue(),
    }.items():
        passages = split_document(read(name, file).documents[0])
        assert [(passage.speaker, passage.text) for passage in passages] == [
            ("Quill", ASKED),
            ("Brandt", ANSWERED),
            ("Brandt", "It loses money."),
        ]


@pytest.mark.parametrize(
    "text",
    [
        "Note: We count only cars.\nSource: Our own survey.\nNote: We round.",
        "Date: 3 May 2024\nChair: Dara Quill\nClerk: Ivo Brandt\nPresent: Mia Voss.",
        "WHEREAS: We own the dock.\nWHEREAS: It is old.\nRESOLVED: We will sell it.",
        "Myth: You can swim here.\nFact: You cannot.\nMyth: We lie.\nFact: We do not.",
        "Owner: Mia Voss\nHarbour Master: Ivo Brandt\nMooring Length: 12 m",
        "Fiscal Impact\nWe pay £3.\nPublic Comment\nWe heard none.\nFiscal Impact\nWe pay £4.",
        "NHS England: Waits rose.\nHarnby Council Office: Fares fell.\nNHS England: Beds shut.",
        "Harnby: Fares rose.\nQuarle: Fares fell.",
        "Mr. Chairman: I write to object.\nWe were not asked.",
        "A. Call to order\nB. Roll call\nA. Minutes",
        "9:00 Opening Remarks\nThe chair welcomes you.\n9:30 Coffee Break\nTea is served.",
    ],
)
def test_notes_forms_and_minutes_are_no_transcript(text):
    document = Document.plain(text, id="d")
    assert with_turns(document).blocks == document.blocks


def test_a_surname_is_filled_out_only_where_one_person_is_introduced():
    exchange = f"QUILL: {ASKED}\nBRANDT: My wife, Mia Brandt, says so.\nQUILL: {ENDED}"

    def speakers(opening):
        return [name for name, _ in turns(f"{opening}\n\n{exchange}") if name][:2]

    assert speakers("With Mayor Dara Quill and Ivo M. Brandt") == [QUILL, "Ivo M. Brandt"]
    assert speakers("With Dara Quill and Sam Quill") == ["Quill", "Brandt"]


def test_a_stage_direction_is_nobodys_and_the_turn_goes_on():
    text = f"QUILL: {ASKED} (LAUGHTER) I mean it.\n\n(APPLAUSE)\n\nDo you?\n\nBRANDT: {ANSWERED}"
    assert turns(text) == [
        ("Quill", ASKED),
        ("", "(LAUGHTER)"),
        ("Quill", "I mean it."),
        ("", "(APPLAUSE)"),
        ("Quill", "Do you?"),
        ("Brandt", ANSWERED),
    ]


@pytest.mark.parametrize(
    "end", ["Prepared Statement of Mia Voss", "APPENDIX", "END", "[The letter follows:]"]
)
def test_what_follows_the_end_is_not_the_last_speakers(end):
    text = f"Mr. Quill. {ASKED}\nMr. Brandt. {ANSWERED}\n{end}\nThe dock is safe."
    assert turns(text)[1:] == [("Mr. Brandt", ANSWERED), ("", f"{end} The dock is safe.")]


def test_a_name_that_wrapping_puts_first_on_a_line_is_no_label():
    text = f"    Mr. Quill. Good morning to you,\nMr. Brandt. {ASKED}\n    Mr. Brandt. {ANSWERED}"
    assert turns(text)[0] == ("Mr. Quill", f"Good morning to you, Mr. Brandt. {ASKED}")


def test_testimony_that_a_report_quotes_does_not_take_the_rest_of_it():
    report = "The inquiry heard much about the dock.\n\n" * 50
    spoken = turns(f"{report}Q. {ASKED}\n\nA. {ANSWERED}\n\nThat was untrue.")
    assert spoken[-2:] == [("Answerer", ANSWERED), ("", "That was untrue.")]


def test_line_numbers_and_page_headers_leave_a_court_transcript():
    lines = [f"        JUSTICE QUILL: {ASKED}", "        MR. BRANDT: I say"]
    lines += [*["again and"] * 47, "again that it will close."]
    pages = (
        "Official Record\n\n"
        + "".join(f"{n:2}  {line}\n\n" for n, line in enumerate(lines[at : at + 25], start=1))
        + f"{at // 25 + 1}\n\nAcme Reporting\n\f"
        for at in (0, 25)
    )
    assert turns("".join(pages)) == [
        ("Justice Quill", ASKED),
        ("Mr. Brandt", "I say " + "again and " * 47 + "again that it will close."),
    ]


def test_a_turn_keeps_its_pages_and_a_time_stamp_becomes_its_location():
    lines = [f"QUILL: {ASKED}", "BRANDT: I will close it", "in May."]
    block = Block.of_lines(Line(text, Location(page=n)) for n, text in enumerate(lines, start=1))
    _, answer = with_turns(Document(id="d", blocks=(block,))).blocks
    assert (answer.kind, answer.locations) == (
        "turn",
        ((0, Location(page=2)), (16, Location(page=3))),
    )
    timed = Document.plain(f"{QUILL} 0:03\n{ASKED}\n\n{BRANDT} 1:05\n{ANSWERED}", id="d")
    assert str(split_document(with_turns(timed))[1].location) == "00:01:05"


SENTENCES = st.sampled_from([ASKED, ANSWERED, "We paid £3: too much.", "Note: I was away."])
TURNS = st.tuples(st.sampled_from(["MR. QUILL", "SENATOR VOSS"]), st.lists(SENTENCES, min_size=1))


@given(st.lists(TURNS, min_size=1, max_size=6), st.sampled_from([" ", "\n", "\n\n"]))
def test_every_word_stays_with_whoever_said_it(spoken, gap):
    spoken = [("THE CLERK", [ASKED]), *spoken]
    text = "\n".join(f"{name}: {gap.join(words)}" for name, words in spoken)
    assert turns(text) == [(name.title(), " ".join(words)) for name, words in spoken]


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        ("{}   0:03\n{}\n\n", "Quill, Dara"),
        ("10:02:11 From {} to Everyone:\n\t{}\n", QUILL),
        ("[12/03/2024, 10:02:11] {}: {}\n", QUILL),
        ("3/12/24, 9:02 AM - {}: {}\n", QUILL),
    ],
)
def test_a_meeting_programs_names_are_speakers(layout, name):
    spoken = [(name, ASKED), (BRANDT, ANSWERED)] * 2
    assert said("a.txt", "".join(layout.format(*turn) for turn in spoken)) == spoken


def test_a_judgment_is_its_judges_and_a_notices_fields_are_nobodys():
    found = "1. I find that she was dismissed."
    assert said("a.txt", f"MRS JUSTICE QUILL:\n\n{found}") == [("Mrs Justice Quill", found)]
    memo = said("a.md", "From: Dara Quill\nTo: All staff\n\nWe shut in May.")
    assert memo == [("", "From: Dara Quill To: All staff"), ("", "We shut in May.")]


@pytest.mark.parametrize(
    "labels", [("Mark Green", "Rose Hill"), ("HOST", "STONE"), ("QUILL", "BRANDT (Chair)")]
)
def test_two_plain_statements_can_be_a_transcript(labels):
    found = turns(f"{labels[0]}: The dock will close.\n\n{labels[1]}: Dues will rise.")
    assert [words for _, words in found] == ["The dock will close.", "Dues will rise."]
    assert found[0][0].lower() == labels[0].lower()


def test_one_titled_name_in_capitals_opens_a_speech():
    assert turns("MAYOR QUILL: The dock will close.") == [("Mayor Quill", "The dock will close.")]
