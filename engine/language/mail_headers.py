"""The lines with which a mail program says who wrote the message that it quotes, and when."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.language.written_dates import stated_date

UNKNOWN_AUTHOR = "Unknown author"
# A reply that says so has its answers typed into the message that it quotes.
ANSWERS_INSIDE = re.compile(
    r"\b(?:answer(?:s|ed)|responses?|responded|repl(?:ies|ied)|comments|corrections|notes|see)\b"
    r"[^.?!]{0,40}\b(?:in-? ?line|in (?:red|blue|green|purple|colou?r|bold|italics|cap(?:ital)?s)"
    r"|highlighted|(?:next to|under|after|against) (?:each|your) (?:question|point)s?)\b(?! with)",
    re.I,
)
LONGEST_HEADER, LONGEST_NAME, LONGEST_ATTRIBUTION, WRAPPED_LINES = 80, 120, 300, 3
# Of the two readings of 03/04/2024, one this shortly before the mail is the one that was meant.
RECENT = dt.timedelta(21)

DAY = re.compile(
    r"\d{4}-\d\d-\d\d|(?P<one>\d\d?)[/.](?P<other>\d\d?)[/.](?P<year>\d{4}|\d\d)\b"
    r"|\d\d?(?:st|nd|rd|th|\.)?[ -][^\W\d]{3,9}\.?,?[ -]\d{4}"
    r"|[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)
_CLOCK = (
    r"\d\d?:\d\d(?::\d\d)?(?:\s?[APap]\.?[Mm]\b\.?)?(?: (?:[A-Z]{1,3}T\b|UTC)?(?:[+-][\d:]+)?)?"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\b"
_DAY_ONLY = (
    rf"\d\d?(?:st|nd|rd|th)? {_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?\b"
    r"|(?<=On )(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
)
WHEN = re.compile(rf"{DAY.pattern}|{_CLOCK}|{_DAY_ONLY}")
# After this, words in quotation marks are the other party's.
CITES_READER = re.compile(
    r"\b[Yy]ou(?:r \w+)? (?:wr[io]te|sa(?:id|ys?)|(?:ask|claim)(?:s|ed)?|(?:stat|alleg)e[sd]?)\b"
    r"[^.?!]{0,40}:$"
)
_STAMP = rf"\d\d?[/.]\d\d?[/.]\d{{2,4}} {_CLOCK}"
STAMPED = re.compile(rf"(?P<name>.{{0,{LONGEST_NAME}}}?)(?: on | |^)(?P<stamp>{_STAMP})")
MARKER = re.compile(
    r"-{2,} ?(?:Original (?:Message|Appointment)|Forwarded (?:message|by )|Reply message).*"
    r"|Begin forwarded message:",
    re.I,
)
MARKER_END = re.compile(r"(?:.{0,60}[\dM] ?)?-{5,}")
RULE = re.compile(r"[_-]{10,}")
FIELDS = {
    "from": "from|von|de|van",
    "date": "sent|date|gesendet|datum|envoyé|enviado(?: el)?|verzonden",
    "to": "to|cc|bcc|an|à|para|aan",
    "subject": "subject|betreff|objet|asunto|onderwerp",
    "other": "reply-to|sent by|importance|attachments|sensitivity|when|where",
}
_NAMES = "|".join(f"(?P<{kind}>{names})" for kind, names in FIELDS.items())
FIELD = re.compile(rf"\*?(?:{_NAMES}) ?:\*?(?P<value>.*)|Please respond to\b.*", re.I)
ATTRIBUTION = re.compile(
    r"(?P<before>.+?),? (?:wrote|writes|a écrit|escribió|ha scritto) ?(?::|-{3,})"
    r"|(?P<when>(?:Am|Op) .+) (?:schrieb|schreef) (?P<after>.+):"
    r"|Quoting (?P<quoted>.+@.+):|(?P<dated>\d{4}-\d\d-\d\d .+@.+>):"
    r"|>>> (?P<between>.+) >>>"
)
OPENS_ATTRIBUTION = re.compile(r"(?:-+ )?(?:On|At|Le|El|Am|Op|Il|In a message) ")
ADDRESS = re.compile(r"[\w.'+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
SURNAME_FIRST = re.compile(r"([\w'’-]+), (?!(?:Inc|Ltd|LLC|Jr|Sr|MP|PhD)\b)([\w'’-]+(?: \w\.?)?)")


class Header(NamedTuple):
    """How many lines introduce a quoted message, with its author and date.

    One that is not `is_certain`, such as "Ann wrote:", counts only before marked lines.
    """

    length: int
    author: str
    date: dt.date | None
    is_certain: bool = True


def quoted_header(lines: Sequence[str], sent: dt.date | None) -> Header | None:
    """The header that these lines, with single spaces, open with. `sent` is the mail's date."""
    return _fields(lines, sent) or _attribution(lines, sent)


def author_name(written: str) -> str:
    """The name in a From line, first name first, or else the address."""
    written = re.split(" on behalf of ", written[:LONGEST_ATTRIBUTION], flags=re.I)[-1]
    name = re.split(r"[<\[(]|/(?=\w)", written)[0].strip(" \"'*,:-")
    if not ADDRESS.fullmatch(name):
        name = ADDRESS.sub("", name).partition("@")[0].strip(" \"'")
    if turned := SURNAME_FIRST.fullmatch(name):
        return f"{turned[2]} {turned[1]}"
    return name or next(iter(ADDRESS.findall(written)), "")


def _fields(lines: Sequence[str], sent: dt.date | None) -> Header | None:
    """A block of From, Sent, To and Subject lines, as Outlook, Lotus Notes and forwards have."""
    is_marked = bool(MARKER.fullmatch(lines[0]))
    start = int(is_marked or bool(RULE.fullmatch(lines[0])))
    if is_marked and lines[1:] and MARKER_END.fullmatch(lines[1]):
        start += 1
    found, length = dict[str, str](), start
    for number, line in enumerate(lines[start:], start):
        field, stamped = FIELD.fullmatch(line), STAMPED.fullmatch(line)
        kind = next((kind for kind in FIELDS if field and field[kind]), "")
        if kind == "from" and "subject" in found and "from" in found:
            break
        if field:
            found.setdefault(kind, field["value"] or "")
        elif stamped and "date" not in found and "subject" not in found:
            found = {"from": stamped["name"]} | found | {"date": stamped["stamp"]}
        elif line and not found and _is_name_line(lines, number):
            found["from"] = line
        elif not line:
            if not (found or is_marked or start):
                break
            continue
        elif not (found and lines[number - 1] and _goes_on(lines, number, found)):
            break
        length = number + 1
    sender = found.get("from", "")
    if stamped := STAMPED.fullmatch(sender.strip()):
        sender, found["date"] = stamped["name"], stamped["stamp"]
    is_sent = any(line.startswith("Sent:") for line in lines[:length])
    has_message = sender and ("subject" in found or is_sent or ADDRESS.search(sender))
    is_whole = (has_message and "date" in found) or {"to", "subject"} <= found.keys()
    if not (is_marked or is_whole):
        return None
    return Header(length, author_name(sender) or UNKNOWN_AUTHOR, _day(found.get("date", ""), sent))


def _is_name_line(lines: Sequence[str], number: int) -> bool:
    """Lotus Notes gives the author on a line of its own, above the time."""
    following = next(filter(None, lines[number + 1 : number + 3]), "")
    is_above = re.fullmatch(_STAMP, following) or following.startswith("Sent by:")
    return bool(is_above) and len(lines[number]) <= LONGEST_NAME


def _goes_on(lines: Sequence[str], number: int, found: dict[str, str]) -> bool:
    """Whether a line is the rest of a wrapped list of addresses."""
    if "subject" in found:
        return "@" in lines[number] and lines[number].endswith((">", ","))
    for line in lines[number + 1 :]:
        if not line or FIELD.fullmatch(line):
            return bool(line)
    return False


def _attribution(lines: Sequence[str], sent: dt.date | None) -> Header | None:
    """A line such as "On 3 March 2025, Ann Lee wrote:", which may be wrapped."""
    longest = WRAPPED_LINES if OPENS_ATTRIBUTION.match(lines[0]) else 1
    for length, line in enumerate(lines[:longest], start=1):
        text = " ".join(lines[:length])
        opens_another = length > 1 and OPENS_ATTRIBUTION.match(line)
        if not line or opens_another or len(text) > LONGEST_ATTRIBUTION:
            break
        if found := ATTRIBUTION.fullmatch(text):
            who = found["after"] or found["quoted"] or found["between"] or found["dated"]
            pieces = _around_dates(who or found["before"])
            name = author_name(pieces[0] if found["between"] else pieces[-1])
            has_address = bool(name and ADDRESS.search(text))
            is_named = has_address or (name[:1].isupper() and not re.search(r" [a-z]{4}", name))
            is_named = is_named and name != "You" and not OPENS_ATTRIBUTION.match(name)
            is_dated = DAY.search(text) or (OPENS_ATTRIBUTION.match(text) and WHEN.search(text))
            is_certain = has_address or (is_named and bool(is_dated))
            return Header(
                length, name if is_named else UNKNOWN_AUTHOR, _day(text, sent), is_certain
            )
    return None


def _around_dates(text: str) -> list[str]:
    """The text before its first date or time, and the text after its last."""
    found = list(WHEN.finditer(text))
    return [text[: found[0].start()], text[found[-1].end() :]] if found else [text]


def _day(text: str, sent: dt.date | None) -> dt.date | None:
    if not (found := DAY.search(text)):
        return None
    if (day := stated_date(found[0])) or not (found["year"] and sent):
        return day
    one, other, year = int(found["one"]), int(found["other"]), int(found["year"])
    year += 0 if year > 99 else (sent.year - year + 1) // 100 * 100
    readings = []
    with suppress(ValueError):
        readings = [dt.date(year, one, other), dt.date(year, other, one)]
    past = [reading for reading in readings if (reading - sent).days <= 1]
    likely = past if len(past) == 1 else [reading for reading in past if sent - reading <= RECENT]
    return likely[0] if len(likely) == 1 else None
