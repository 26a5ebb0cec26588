import datetime as dt
from email.message import EmailMessage

import pytest

from tests.engine.ingest.speech.reading import read, said

HEDDA, SAM, REPLY, QUOTED = "Hedda Marsh", "Sam Ferro", "That is wrong.", "You cut 40 jobs."


def mail(body, subtype="plain"):
    message = EmailMessage()
    message["From"], message["Date"] = f"{HEDDA} <hedda@water.example>", "4 Mar 2025 10:00 +0000"
    message.set_content(body, subtype=subtype)
    return message.as_bytes()


def credited(*body):
    blocks = read("a.eml", mail(*body)).documents[0].blocks
    return [(block.kind, block.speaker, block.date, block.text) for block in blocks]


EXPECTED = [("paragraph", HEDDA, None, REPLY), ("quoted_message", SAM, dt.date(2025, 3, 3), QUOTED)]


@pytest.mark.parametrize(
    "header",
    [
        "On 3 March 2025, Sam Ferro wrote:\n> ",
        "On Mon, Mar 3, 2025 at 9:15\u202fAM Sam Ferro <\nsam@paper.example>\nwrote:\n\n> ",
        "> On 3 Mar 2025, at 09:15, Sam Ferro <sam@paper.example> wrote:\n>\n> ",
        "On 03/03/2025 09:15, Sam Ferro wrote:\n",
        " -----Original Message-----\nFrom: \tFerro, Sam \nSent:\tMonday, March 3, 2025 9:15 AM\n"
        "To:\tMarsh, Hedda; Voss,\nMia\nSubject:\tJobs\n\n",
        "____________________\nFrom: Sam Ferro [mailto:sam@paper.example]\n"
        "Sent: 03 March 2025 09:15\nTo: Hedda\nSubject: Jobs\n\n",
        "---------- Forwarded message ---------\nFrom: Sam Ferro <sam@paper.example>\n"
        "Date: Mon, 3 Mar 2025 at 09:15\nSubject: Jobs\nTo: <hedda@water.example>\n\n",
        "Begin forwarded message:\n\n> From: Sam Ferro <sam@paper.example>\n> Subject: Jobs\n"
        "> Date: 3 March 2025 at 09:15:00 GMT\n> To: Hedda\n>\n> ",
        "------ Forwarded by Hedda Marsh/LON/Water on 03/04/2025 \n10:00 AM ------\n\n\n"
        "\tSam Ferro@PAPER\n\t03/03/2025 09:15 AM\n\t\t \n"
        "\t\t To: Hedda Marsh/LON/Water\n\t\t cc: \n\t\t Subject: Jobs\n\n",
        '"Ferro, Sam" <sam@paper.example> on 03/03/2025 09:15:12 AM\n'
        "Please respond to sam@paper.example\nTo: Hedda\ncc:  \nSubject: Jobs\n\n",
        "From: Sam Ferro on 03/03/2025 09:15 AM\nTo: Hedda\ncc:\nSubject: Jobs\n\n",
    ],
)  # fmt: skip
def test_a_quoted_message_has_its_own_author_and_date_and_no_header(header):
    assert credited(f"{REPLY}\n\n{header}{QUOTED}") == EXPECTED


@pytest.mark.parametrize(
    "quote",
    [
        "<div>On Mon, 3 Mar 2025 at 09:15, Sam Ferro &lt;<a href='mailto:s@paper.example'>"
        f"s@paper.example</a>&gt; wrote:<br></div><blockquote><div>{QUOTED}</div></blockquote>",
        f"<blockquote type=cite>On 3 Mar 2025, Sam Ferro wrote:<br><br>{QUOTED}</blockquote>",
        "<hr><div><b>From:</b> Sam Ferro &lt;s@paper.example&gt;<br><b>Sent:</b> 03 March 2025"
        f"<br><b>To:</b> Hedda<br><b>Subject:</b> Jobs</div><p>{QUOTED}</p>",
    ],
)
def test_html_quotes_read_as_plain_ones_do(quote):
    assert credited(f"<div>{REPLY}</div>{quote}", "html") == EXPECTED


def test_answers_between_nested_quotes_are_the_senders():
    body = """On 3 March 2025, Sam Ferro wrote:
> On 1 March 2025, Mia Voss wrote:
>> They cut 90 jobs.
> You cut 40 jobs.
No, 15.
> You dumped sewage.

>50% of it was rain."""
    assert said("a.eml", mail(body)) == [
        ("Mia Voss", "They cut 90 jobs."),
        (SAM, QUOTED),
        (HEDDA, "No, 15."),
        (SAM, "You dumped sewage."),
        (HEDDA, ">50% of it was rain."),
    ]


@pytest.mark.parametrize("opening", ["> ", "-----Original Message-----\n"])
def test_a_quote_with_no_author_is_not_the_senders(opening):
    assert said("a.eml", mail(f"{REPLY}\n{opening}{QUOTED}"))[1] == ("Unknown author", QUOTED)


@pytest.mark.parametrize(
    "body",
    [
        "From: London\nTo: Paris\nDate: 3 May 2025",
        "On 3 March 2025, the auditor wrote:\nAll is well.",
    ],
)
def test_the_senders_own_lines_are_no_header(body):
    assert said("a.eml", mail(body)) == [(HEDDA, " ".join(body.split()))]


def test_a_date_in_figures_is_read_as_the_day_shortly_before_the_mail():
    for written in ("03/01/2025", "01/03/25"):
        ((_, _, date, _),) = credited(f"On {written} 09:15, Sam Ferro wrote:\n> {QUOTED}")
        assert date == dt.date(2025, 3, 1)


@pytest.mark.parametrize(
    ("reply", "is_disputed"),
    [
        ("Both points are\nwrong.", True),
        ("We do not recognise that figure.", True),
        ("Sam,\nNo, it is 15.", True),
        ("It is 15, not 40.", True),
        ("Thanks. We will not comment.", False),
        ("If you are the wrong recipient, delete this.", False),
    ],
)
def test_a_message_that_the_reply_denies_has_a_caveat(reply, is_disputed):
    body = f"{reply}\n\nOn 3 March 2025, Sam Ferro wrote:\n> {QUOTED}"
    *own, quoted = read("a.eml", mail(body)).documents[0].blocks
    assert (any(block.caveat for block in own), bool(quoted.caveat)) == (False, is_disputed)


@pytest.mark.parametrize(
    ("reply", "is_mixed"),
    [("My answers are in red below.", True), ("The answers are in line with policy.", False)],
)
def test_a_message_that_has_answers_typed_into_it_decides_nothing(reply, is_mixed):
    header = "From: Rob Cole\nSent: 11 March 2024 16:15\nTo: Ida\nSubject: Jobs"
    mail = f"From: ida@example.org\n\n{reply}\n\n{header}\n\nYou sacked 50. We sacked nobody."
    own, quoted = read("a.eml", mail).documents[0].blocks
    assert (own.caveat, "whose words" in quoted.caveat) == ("", is_mixed)


@pytest.mark.parametrize(
    ("quoted", "author"),
    [
        ("<p>---- On Fri, 08 Mar 2024 09:12:00 +0000 Rob Cole wrote ----</p><p>{}</p>", "Rob Cole"),
        ('<div class="gmail_quote"><p>{}</p></div>', "Unknown author"),
    ],
)
def test_a_quote_without_a_bar_is_not_the_senders(quoted, author):
    head = "From: Ida Marsh <ida@example.org>\nContent-Type: text/html\n\n<p>It is 15.</p>"
    assert said("a.eml", head + quoted.format("You cut 40 jobs.")) == [
        ("Ida Marsh", "It is 15."),
        (author, "You cut 40 jobs."),
    ]


def test_a_thread_that_was_saved_as_text_keeps_its_authors():
    message = "From: {}\nSent: {} March 2024 10:00\nTo: Desk\nSubject: Jobs\n\n{}\n\n"
    thread = message.format("Ida Marsh", 12, "That is wrong.")
    thread += "-----Original Message-----\n" + message.format("Rob Cole", 8, "You cut 40 jobs.")
    blocks = read("a.txt", thread).documents[0].blocks
    assert [(block.speaker, block.date.day, bool(block.caveat)) for block in blocks] == [
        ("Ida Marsh", 12, False),
        ("Rob Cole", 8, True),
    ]


@pytest.mark.parametrize(
    "header",
    [f"On Monday, {SAM} wrote:", f"On 3 March, {SAM} wrote:", f"From: {SAM}\nSent: 3 March 2025"],
)
def test_a_short_header_is_enough_for_unmarked_lines(header):
    assert said("a.eml", mail(f"{REPLY}\n\n{header}\n\n{QUOTED}")) == [
        (HEDDA, REPLY),
        (SAM, QUOTED),
    ]


@pytest.mark.parametrize(("lead", "author"), [("You", "Unknown author"), (SAM, SAM)])
def test_words_cited_in_quotation_marks_are_not_the_senders(lead, author):
    found = said("a.eml", mail(f'{lead} wrote:\n\n"{QUOTED}"\n\n{REPLY}'))
    assert found == [(author, f'"{QUOTED}"'), (HEDDA, REPLY)]
