"""The English of figures: number words, scales, units and hedges."""

from typing import TypeVar

T = TypeVar("T")


def _spellings(table: dict[str, T]) -> dict[str, T]:
    return {name: value for names, value in table.items() for name in names.split("|")}


ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
NUMBER_WORDS = frozenset(["zero", *ONES, *_TEENS.split(), *TENS])
SCALES = _spellings({
    "dozen": 12.0, "hundred": 1e2, "thousand|k": 1e3, "lakh": 1e5, "million|mn": 1e6,
    "crore": 1e7, "billion|bn": 1e9, "trillion|tn": 1e12,
})  # fmt: skip
FRACTIONS = _spellings({
    "half": 2, "third|thirds": 3, "quarter|quarters": 4, "fifth|fifths": 5,
    "sixth|sixths": 6, "seventh|sevenths": 7, "eighth|eighths": 8, "ninth|ninths": 9,
    "tenth|tenths": 10, "twentieth": 20,
})  # fmt: skip
CURRENCY_SIGNS = _spellings({
    "$|us$|usd": "dollars", "€|eur": "euros", "£|gbp": "pounds", "₹|rs": "rupees", "¥": "yen",
})  # fmt: skip

# Each unit is a kind of quantity and its size in that kind's base unit. A units library would read
# "in", "a" and "pounds" as an inch, a year and a weight, so it would need this list too.
UNITS = _spellings({
    "%|percent|per cent|pct": ("share", 1.0),
    "percentage point|percentage points": ("points", 1.0),
    "dollar|dollars|us dollars|usd": ("dollars", 1.0),
    "cent|cents": ("dollars", 0.01),
    "euro|euros|eur": ("euros", 1.0),
    "pound|pounds|gbp": ("pounds", 1.0),
    "pence": ("pounds", 0.01),
    "rupee|rupees": ("rupees", 1.0),
    "yen": ("yen", 1.0),
    "mm|millimetre|millimetres|millimeter|millimeters": ("length", 0.001),
    "cm|centimetre|centimetres|centimeter|centimeters": ("length", 0.01),
    "m|metre|metres|meter|meters": ("length", 1.0),
    "km|kilometre|kilometres|kilometer|kilometers": ("length", 1000.0),
    "inch|inches": ("length", 0.0254),
    "ft|foot|feet": ("length", 0.3048),
    "yard|yards": ("length", 0.9144),
    "mile|miles": ("length", 1609.344),
    "square metres|square meters": ("area", 1.0),
    "square feet": ("area", 0.092903),
    "acre|acres": ("area", 4046.856),
    "ha|hectare|hectares": ("area", 1e4),
    "km2|km²|sq km|square kilometres|square kilometers": ("area", 1e6),
    "square miles": ("area", 2_589_988.0),
    "mg|milligram|milligrams": ("mass", 1e-6),
    "g|gram|grams": ("mass", 0.001),
    "lb|lbs": ("mass", 0.453592),
    "kg|kilo|kilos|kilogram|kilograms": ("mass", 1.0),
    "tonne|tonnes|metric tons": ("mass", 1000.0),
    "kt|kilotonnes": ("mass", 1e6),
    "ml|millilitres|milliliters": ("volume", 0.001),
    "litre|litres|liter|liters": ("volume", 1.0),
    "cubic metres|cubic meters": ("volume", 1000.0),
    "second|seconds": ("time", 1.0),
    "minute|minutes": ("time", 60.0),
    "hour|hours": ("time", 3600.0),
    "day|days": ("time", 86_400.0),
    "week|weeks": ("time", 604_800.0),
    "month|months": ("time", 2_629_800.0),
    "year|years": ("time", 31_557_600.0),
    "decade|decades": ("time", 315_576_000.0),
    "km/h|kph|kilometres per hour|kilometers per hour": ("speed", 1.0),
    "mph|miles per hour": ("speed", 1.609344),
    "kwh|kilowatt-hours|kilowatt hours": ("energy", 1e3),
    "mwh|megawatt-hours|megawatt hours": ("energy", 1e6),
    "gwh|gigawatt-hours|gigawatt hours": ("energy", 1e9),
    "twh|terawatt-hours|terawatt hours": ("energy", 1e12),
    "kw|kilowatts": ("power", 1e3),
    "mw|megawatt|megawatts": ("power", 1e6),
    "gw|gigawatt|gigawatts": ("power", 1e9),
})  # fmt: skip

# These are units only straight after a figure. In a heading, "Points" names what is counted.
UNITS_AFTER_A_FIGURE = UNITS | _spellings({
    "pc|per-cent": ("share", 1.0),
    "point|points|percentage-point": ("points", 1.0),
    "basis point|basis points": ("points", 0.01),
    "p": ("pounds", 0.01),
    "century|centuries": ("time", 3_155_760_000.0),
})  # fmt: skip


def _each_with(degrees: str, sides: str) -> str:
    return "|".join(f"{one} {side}" for one in degrees.split("|") for side in sides.split("|"))


_OVER, _UNDER = "over|above|more than|north of", "under|below|less than|fewer than|short of|shy of"
_SLIGHTLY = "just|a shade|a little|a bit|a touch|a fraction|slightly|barely|narrowly"
HEDGES = _spellings({
    f"{_OVER}|greater than|higher than|in excess of|upwards of|upward of|longer than|older than"
    "|taller than|larger than|bigger than|exceed|exceeded|exceeds|exceeding|topped|tops|topping"
    "|surpass|surpassed|surpasses|surpassing": "above",
    "at least|no less than|no fewer than|not less than|a minimum of": "from",
    f"{_UNDER}|lower than|shorter than|younger than|smaller than": "below",
    "at most|up to|no more than|not more than|a maximum of": "to",
    "about|around|roughly|approximately|some|an estimated|close to|circa|barely": "about",
    "nearly|almost|not quite|approaching|nearing|the best part of": "nearly",
    _each_with(_SLIGHTLY, _OVER): "just over",
    _each_with(_SLIGHTLY, _UNDER): "just under",
    _each_with("well|far|comfortably", _OVER): "well over",
    _each_with("well|far|comfortably", _UNDER): "well under",
})  # fmt: skip
HEDGES_AFTER = _spellings({
    "or more|or higher|or greater|or longer|or older|or over|or above|and over|and older|and above"
    "|plus|+": "from",
    "or less|or fewer|or lower|or younger|or under|or below|and under|and younger|and below": "to",
    "or so|odd": "about",
})  # fmt: skip
MULTIPLYING_VERBS = _spellings({
    "doubl": 2.0, "tripl|trebl": 3.0, "quadrupl": 4.0, "quintupl": 5.0, "halv": 0.5,
})  # fmt: skip
