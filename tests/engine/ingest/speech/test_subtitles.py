import pytest

from engine.domain.locations import Location
from engine.language.passages import split_document
from tests.engine.ingest.speech.reading import read, said

DIALOGUE = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Host,0,0,0,,Will the dock close?
Comment: 0,0:00:02.00,0:00:02.50,Default,Host,0,0,0,,Check this line.
Dialogue: 0,0:00:02.50,0:00:04.00,Default,Mia Voss,0,0,0,,It will close
Dialogue: 0,0:00:04.00,0:00:06.25,Default,Mia Voss,0,0,0,,in May.
"""


def captions(*texts, mark="."):
    cues = (
        f"{n}\n00:01:0{n}{mark}000 --> 00:01:0{n + 1}{mark}000\n{text}\n\n"
        for n, text in enumerate(texts, start=1)
    )
    return ("WEBVTT\n\n" if mark == "." else "") + "".join(cues)


def test_each_turn_has_its_speaker_and_its_times():
    passages = split_document(read("a.ass", DIALOGUE).documents[0])
    assert [(passage.speaker, passage.text, passage.location) for passage in passages] == [
        ("Host", "Will the dock close?", Location(start_s=1.0, end_s=2.5)),
        ("Mia Voss", "It will close in May.", Location(start_s=2.5, end_s=6.25)),
    ]


@pytest.mark.parametrize(("name", "mark"), [("a.srt", ","), ("a.vtt", ".")])
def test_a_quote_cites_the_time_at_which_its_sentence_starts(name, mark):
    text = captions("Good evening.", "The dock of Mr.", "Voss has <i>two cranes.</i>", mark=mark)
    passage = split_document(read(name, text).documents[0])[1]
    assert (passage.text, str(passage.location)) == (
        "The dock of Mr. Voss has two cranes.",
        "00:01:02",
    )


@pytest.mark.parametrize(
    "texts",
    [
        ["<v Ivo Brandt>Will it close?</v>", "<v.loud Mia Voss>It will close", "in May."],
        ["<v Ivo Brandt>Will it close?</v> <v Mia Voss>It will close</v>", "<v Mia Voss>in May."],
        ["Ivo Brandt: Will it close?", "Mia Voss: It will close", "Mia Voss: in May."],
        [">> IVO BRANDT: Will it close? >> MIA VOSS: It will close", "in May."],
        ["IVO BRANDT: Will it close?\nMIA VOSS: It will", "MIA VOSS: It will\nclose in May."],
    ],
)
def test_a_cue_names_its_speaker_in_any_of_the_usual_ways(texts):
    assert said("a.vtt", captions(*texts)) == [
        ("Ivo Brandt", "Will it close?"),
        ("Mia Voss", "It will close in May."),
    ]


def test_ids_notes_styles_and_sounds_are_not_speech():
    text = """WEBVTT

STYLE
::cue { color: red }

NOTE The dock has nine cranes.

opening-remark
00:01.000 --> 00:02.000
<v Mia Voss>Dues &amp; fares rose.

NOTE
Check this.

4c1e/17-0
00:02.000 --> 00:03.000
[applause]
"""
    assert said("a.vtt", text) == [("Mia Voss", "Dues & fares rose."), ("", "[applause]")]


def test_an_unnamed_change_of_speaker_is_not_credited_to_the_last():
    text = captions(">> MS. VOSS: Will it close?", ">> No.", "Note: it is new.", mark=",")
    assert said("a.srt", text) == [
        ("Ms. Voss", "Will it close?"),
        ("Unnamed speaker", "No."),
        ("Unnamed speaker", "Note: it is new."),
    ]


def test_two_people_may_say_the_same_words():
    assert said("a.vtt", captions("<v Ann>Aye.", "<v Bo>Aye.")) == [("Ann", "Aye."), ("Bo", "Aye.")]


def test_a_name_in_brackets_is_a_speaker_and_a_manner_is_none():
    cue = "1\n00:00:01,000 --> 00:00:03,000\n- [Ana] It is safe.\n- [{}] It is cracked.\n"
    assert said("a.srt", cue.format("Rob")) == [("Ana", "It is safe."), ("Rob", "It is cracked.")]
    assert said("a.srt", cue.format("Whispering"))[1][0] == "Unnamed speaker"


def test_a_script_without_styles_is_read():
    script = "[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:03.00,A,Ana,0,0,0,,We paid."
    assert said("a.ass", script) == [("Ana", "We paid.")]


def test_a_speaker_whose_name_is_a_word_is_not_taken_for_the_last():
    cues = "1\n00:00:01,000 --> 00:00:02,000\nQuill: It is shut.\n\n"
    cues += "2\n00:00:03,000 --> 00:00:04,000\nStone: It is open.\n"
    assert said("a.srt", cues) == [("Quill", "It is shut."), ("Stone", "It is open.")]
