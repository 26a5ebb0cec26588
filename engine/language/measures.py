"""The unit and scale that a header, a label or a caption gives to figures."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from engine.domain.tables import is_currency
from engine.language.table_words import without_marks
from engine.language.vocabulary import UNITS

Kind = Literal["", "count", "shares", "each", "ratio", "money"]
PERCENTS = ("%", "percentage points")
LONGEST_TEXT = 600
CURRENCY = (
    r"(?:\b(?:US|A|AU|C|CA|HK|NZ|NT|S|R) ?)?\$|[€£¥₹₩₦₽₺₪]|\b(?-i:Rs)(?![a-z])\.?"
    r"|\b(?:usd|gbp|eur|inr|(?-i:JPY|CHF|CAD|AUD|NZD|CNY|RMB|HKD|SGD|SEK|NOK|DKK|ZAR|BRL))(?![a-z])"
)
CURRENCY_WORDS = r"\b(?:(?:U\.?S\.? )?dollars|euros|rupees|(?:pounds )?sterling)\b"
CURRENCY_NAMES = {
    "usd": "$", "us$": "$", "dollars": "$", "usdollars": "$", "gbp": "£", "sterling": "£",
    "poundssterling": "£", "eur": "€", "euros": "€", "inr": "₹", "rs": "₹", "rupees": "₹",
}  # fmt: skip
SCALE_WORDS = r"lakh[ ]crore|thousand|million|billion|trillion|lakh|lac|crore|bn|bln|mn|mln|tn|cr"
SCALE_NAMES = {
    "k": "thousand", "lac": "lakh", "m": "million", "mm": "million", "mn": "million",
    "mln": "million", "cr": "crore", "b": "billion", "bn": "billion", "bln": "billion",
    "tn": "trillion", "mil": "million", "bil": "billion",
}  # fmt: skip
# "Day" heads a column of dates, and "G" one of goals.
NOT_UNITS = ("m", "g", "second", "minute", "hour", "day", "week", "month", "year", "decade")
OTHER_UNITS = [
    name for name, (kind, _) in UNITS.items() if kind != "share" and name not in NOT_UNITS
]
OTHER_UNITS += ["kwh", "mwh", "gwh", "twh", "tons", "barrels", "sq mi", "sq ft", "m²", "m³"]
UNIT_WORDS = "|".join(sorted(map(re.escape, OTHER_UNITS), key=len, reverse=True))

_PERCENT = r"%|\bper ?cent(?:ages?)?\b|\bpct\b"
_YEARS = re.compile(r"(?<![$€£\d,.])(?:19|20)\d\d(?:[-–/]\d{2,4})?(?!\d)")
_ZEROS = re.compile(
    r"(?<![\d,.])(?<!\d )['’‘]?000['’]?s?(?![\d,.])|(?:(?<=[(\[])|(?<=\bin )|^)(\$?)1,000s?"
    r"(?=[)\]]|$| [a-z]+(?:[)\]]|$))"
)
_RATE = re.compile(rf"\bper (?:\d[\d, ]*|one )?(?:{SCALE_WORDS})\b|\bper \d[\d, ]*", re.I)
# "Over £1m" and "top 10%" say which things are counted, and not what the figures are in.
_AMOUNT = re.compile(
    rf"(?:{CURRENCY}) ?\d[\d,.]*(?: ?(?:{SCALE_WORDS}|[kmb])\b)?(?: dollars)?"
    rf"|\b(?:\d[\d,.]*|a|one|two|five|ten)[ -]?(?:(?:{SCALE_WORDS})\b(?: dollars| euros| rupees)?"
    r"|per ?cent\b|dollars|euros|rupees)|\b\d[\d,.]*(?:%|[$€£])",
    re.I,
)
_SCALE = re.compile(
    rf"(?:{CURRENCY})[ '’]?(?P<letter>mm|[mb]il|[kmb])\b"
    rf"|(?:^|(?<=[(\[ ]))(?P<before>[kmb]) ?(?:{CURRENCY})"
    rf"|(?:[(\[]|\bin |(?:{CURRENCY}) ?)(?P<led>{SCALE_WORDS})s?\b(?!-)"
    rf"|\b(?P<word>{SCALE_WORDS})s?(?= ?(?:$|[)\],;:(]|of\b|{CURRENCY}|{CURRENCY_WORDS}"
    rf"|(?:{UNIT_WORDS}|people|persons|units)\s*(?:$|[)\]])))",
    re.I,
)
_UNIT = re.compile(
    rf"(?:^(?=(?-i:[a-z]\w{{1,2}})$|tonnes$|sq )|[(\[] ?|\bin |, |(?:{SCALE_WORDS})s? (?:of )?)"
    rf"({UNIT_WORDS}) ?(?:$|[)\]])",
    re.I,
)
_ONLY_MEASURE = re.compile(
    rf"(?:{CURRENCY}|{CURRENCY_WORDS}|{_PERCENT}|(?:{SCALE_WORDS})s?\b|['’‘]?000s?|[^\w%$]"
    r"|(?:mm|k[gm]|[kmb]|tonnes|in|of|all|are|figures|amounts|values|numbers?|no|count|units|us"
    r"|current|constant|unaudited|points)\b|(?:except|unless).*)++",
    re.I,
)
_PHRASES = re.compile(
    rf"[(\[][^()\[\]]*[)\]]|\bin (?:(?:{SCALE_WORDS})s?\b|{CURRENCY}|{CURRENCY_WORDS}|per ?cent\b)"
    rf"[^()\[\]]*|^(?:%|per ?cent(?:age)?) (?:of|change|distribution|share)\b"
    rf"|(?:{CURRENCY}|%) ?(?:{SCALE_WORDS}|[kmb]|['’]?000)?s?$",
    re.I,
)
_HEAD = r"(?= ?(?:$|[()\[,:]|(?:of|per|in|at)\b))"
_KINDS: dict[Kind, str] = {
    "each": r"\bper (?!cent|year|annum|month|week|day)[a-z]|\beps\b|^price$"
    rf"|\b(?:average|exercise|share|unit) price|\bmedian (?:pay|wage|salary|income){_HEAD}",
    "ratio": rf"\b(?:rate|ratio|index|score|rank|yield|multiple){_HEAD}|^(?:median|average) age\b",
    "shares": rf"^(?:[\w-]+ ){{0,5}}shares(?: (?:outstanding|used|issued)|{_HEAD})",
    "count": r"\b(?:number|no\.?|count) of\b|\b(?:headcount|fte|population)\b|\((?:number|no\.?)\)"
    rf"|^(?:total |average |full-time )?(?:numbers?|no\.?|n|count|employees){_HEAD}",
}
# Down the side of a budget, these are things that money is spent on.
_COUNTED = re.compile(
    r"\b(?:staff|employees|workers|people|persons|residents|voters|pupils|students|patients|members"
    rf"|customers|users|visitors|passengers|households|jobs|stores|branches|cases|count"
    rf"|deaths|fatalities|injuries|casualties){_HEAD}",
    re.I,
)
_IN_MILLIONS = re.compile(r"\b(?:sales|revenue|turnover|profit|cost|budget|spending)\b", re.I)
_ALL_PERCENTS = re.compile(
    r"(?!.*\b(?:numbers?|amounts?|counts?|and percent\w*)\b)"
    r"(?:.*\bpercent(?:age)? (?:changes?|distribution)\b|table \S+ percent(?:age)? of\b)",
    re.I,
)
NAMES_MEASURE = re.compile(
    r"\b(?:figures|amounts|values|numbers|data) (?:are )?(?:\w+ )?in\b[^.]*", re.I
)

_POSTAL_CODE = re.compile(r"\W*[A-Z]{2}\W*")


class Measure(NamedTuple):
    """A unit and scale, and the `kind` of figure where that keeps a wider heading's from it.

    "each" is an amount for each share or head. "money" marks a scale that leaves counts out.
    """

    unit: str = ""
    scale: str = ""
    kind: Kind = ""

    def under(self, wider: "Measure") -> "Measure":
        """This measure, completed by a wider heading's where that can be about these figures."""
        if not (wider.unit or wider.scale):
            return self._replace(kind=self.kind or wider.kind)
        if self.unit and not is_currency(self.unit):
            return self
        if wider.unit in PERCENTS:
            return self if self.unit or self.scale or self.kind not in ("", "ratio") else wider
        if self.kind == "ratio" or (self.kind == "count" and wider.unit):
            return self
        if self.kind in ("count", "shares"):
            return self if self.scale or wider.kind == "money" else self._replace(scale=wider.scale)
        if self.kind == "each":
            return self._replace(unit=self.unit or wider.unit) if is_currency(wider.unit) else self
        if (self.unit and wider.unit) or (self.scale and wider.scale not in ("", self.scale)):
            return self
        return Measure(self.unit or wider.unit, self.scale or wider.scale, self.kind)


def currency_named(written: str) -> str:
    """One sign or code for each currency, such as "$" for "USD"."""
    plain = re.sub(r"[ .]", "", written)
    return CURRENCY_NAMES.get(plain.lower(), plain.upper())


def scale_named(written: str) -> str:
    """One word for each scale, such as "billion" for "bn"."""
    word = written.lower().removesuffix("s")
    return SCALE_NAMES.get(word, word)


def unit_named(written: str) -> str:
    """A unit other than a currency, spelled so that it cannot be taken for a currency's code."""
    return written.lower() if is_currency(written) else written


def is_only_measure(text: str) -> bool:
    """Whether the text says nothing but a unit or scale, as "(£m)" or "In thousands" does."""
    return any(header_measure(text)) and bool(_ONLY_MEASURE.fullmatch(without_marks(text)))


@lru_cache(maxsize=4096)
def header_measure(header: str) -> Measure:
    """What a column's header says, wherever in it: "Sales £m", "share_pct"."""
    text = without_marks(header[:LONGEST_TEXT]).replace("_", " ")
    unit, scale = _unit_and_scale(text)
    kind = _kind(text)
    if not kind and _COUNTED.search(text):
        kind = "count"
    elif not kind and re.search(rf"\b(?:prices?|fares?){_HEAD}", text, re.I):
        kind = "each"
    if "(m)" in text and (kind in ("count", "shares") or _IN_MILLIONS.search(text)):
        scale = "million"  # Elsewhere it may be metres.
    return Measure(unit, scale, kind)


@lru_cache(maxsize=4096)
def label_measure(label: str) -> Measure:
    """What a row's label says. It may be a name, so a unit counts only where it is set apart."""
    text = without_marks(label[:LONGEST_TEXT].rstrip(":."))
    phrases = _PHRASES.findall(text)
    last = re.split(r"[,;:–—]| - ", text)[-1].strip()
    phrases += [last] if _ONLY_MEASURE.fullmatch(last) and len(last) > 1 else []
    # "Nashville, TN" is no trillion.
    is_code = len(text) <= 2 and text.isalpha()
    phrases = [phrase for phrase in phrases if not (is_code or _POSTAL_CODE.fullmatch(phrase))]
    found = [_unit_and_scale(phrase.strip()) for phrase in phrases]
    units, scales = (
        {part for part in parts if part} for parts in zip(("", ""), *found, strict=True)
    )
    # Where several are named, each column has its own.
    unit, scale = (parts.pop() if len(parts) == 1 else "" for parts in (units, scales))
    return Measure(unit, scale, _kind(text))


def caption_measure(captions: list[str]) -> Measure:
    """What a table's titles say. The later one is the nearer to the figures."""
    measure = Measure()
    for caption in reversed(captions):
        said = label_measure(caption)._replace(kind="")
        is_percent = not any(said) and _ALL_PERCENTS.match(caption[:LONGEST_TEXT])
        measure = measure.under(Measure("%") if is_percent else said)
    excepted = r"\bexcept\b.*(?:(?<!per )(?<!per-)\bshares?\b|number|count|employee)"
    is_money = any(re.search(excepted, caption[:LONGEST_TEXT], re.I) for caption in captions)
    return measure._replace(kind="money" if is_money else "")


def _kind(text: str) -> Kind:
    text = re.sub(r"\b(?:except|unless)\b.*", "", _YEARS.sub("", text), flags=re.I).strip()
    if _RATE.search(text):
        return "ratio"
    for kind in ("shares", "each", "ratio", "count"):
        if re.search(_KINDS[kind], text, re.I):
            return kind
    return ""


def _unit_and_scale(text: str) -> tuple[str, str]:
    text = re.sub(r"\b(?:except|unless)\b[^)\]]*", "", text, flags=re.I)
    text = _ZEROS.sub(r"\1 thousand ", _RATE.sub("per unit ", _YEARS.sub("", text)))
    text = " ".join(_AMOUNT.sub("some", text).replace("( ", "(").split())
    currency = re.search(f"{CURRENCY}|{CURRENCY_WORDS}", text, re.I)
    scaled = _SCALE.search(text)
    scale = scale_named(next(filter(None, scaled.groups()))) if scaled else ""
    if re.search(r"(?:percentage|%) ?(?:point|pt)s?\b|\(pp\)", text, re.I):
        return "percentage points", ""
    if re.search(_PERCENT, text, re.I):
        has_more = currency or scale or re.search(r"\b(?:number|no|n)\b(?! of)", text, re.I)
        if not has_more or re.search(rf"(?:{_PERCENT}) (?:of|change)|\(%\)$", text, re.I):
            return ("" if re.match(r"(?:number|no|n)\W*%", text, re.I) else "%"), ""
    if currency:
        return currency_named(currency[0]), scale
    other = _UNIT.search(text)
    return (unit_named(other[1]) if other else ""), scale
