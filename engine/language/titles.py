"""Tells a title or an author from what a program put in when nobody gave one."""

import re

_PLACEHOLDER = re.compile(
    r"(?:(?:new|blank|untitled|scanned|microsoft|ms|office|word|excel|powerpoint|pdf|text|rich|web"
    r"|adobe|acrobat|document|doc|presentation|slide|page|sheet|book|workbook|file|scan|image|img"
    r"|template|layout|normal|default|print|printout|draft|final|copy|of|no|title|name|here|none"
    r"|null|undefined|unknown|unspecified|unnamed|anonymous|index|home|loading|python|docx|pptx"
    r"|dokument|documento|präsentation|présentation|folie|diapositiva|sans|titre|unbenannt)"
    r"(?![^\W\d_])[\W\d_]*+)++",
    re.I,
)
_PROMPT = re.compile(
    r"(?:click|tap|type|enter|insert|add)\b.{0,30}\btitle\b.{0,15}|\[[^\]]*\]|<[^>]*>|\{\{.*\}\}"
    r"|(?:microsoft )?(?:word|excel|powerpoint) - .*|pptxgenjs presentation",
    re.I,
)
_ADDRESS = re.compile(
    r"(?:about|blob|data|chrome|mhtml):\S+|(?:[a-z-]+://|www\.|[a-z]:[\\/]|\\\\|~?/\S+/).*"
    r"|\S+\.[a-z]{2,4}(?:/\S*)?"
    r"|.*\.(?:docx?|dotx?|rtf|od[tsp]|pdf|txt|xlsx?|pptx?|html?|indd|qx[dp]|wpd|tex|dvi|e?ps|pmd"
    r"|fm|ai|cdr|pub|pages|tiff?|jpe?g|png|tmp|xml)",
    re.I,
)
_CODE = re.compile(r"[\W\d_]*|(?=\S*[\d_])(?![A-Za-z]{4,}-\d\d?$)\S+|[A-Z]{1,4}[ .][\d ./-]+")
_SECTION = re.compile(
    r"[\d. ]*(?:(?:table of )?contents|introduction|(?:executive )?summary|abstract|background"
    r"|overview|foreword|preface|agenda|minutes|memo(?:randum)?|(?:press|news|media) release"
    r"|for immediate release|confidential|official|notice|syllabus)\W*",
    re.I,
)
_NOBODY = re.compile(
    r"(?:microsoft office |windows )?user|admin(?:istrator)?|owner|author|pptxgenjs|openpyxl", re.I
)
LONGEST_TITLE = 300


def is_title(text: str) -> bool:
    """Whether it names a document. An address, a file's name, a code or "Slide 1" does not."""
    text = " ".join(text.split())
    junk = (_PLACEHOLDER, _PROMPT, _ADDRESS, _CODE)
    return len(text) <= LONGEST_TITLE and not any(kind.fullmatch(text.strip("()")) for kind in junk)


def is_section_name(heading: str) -> bool:
    """Whether a heading could open any document, as "Introduction" could."""
    return bool(_SECTION.fullmatch(heading))


def is_author(text: str) -> bool:
    """Whether it names somebody, and not a program or a computer's account."""
    return not any(kind.fullmatch(text.strip(" ()")) for kind in (_PLACEHOLDER, _PROMPT, _NOBODY))
