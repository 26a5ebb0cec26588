"""Tells text in another language, which the English models would misread."""

import re
from functools import cache
from typing import Any

from engine.language.words import FUNCTION_WORDS, WORD

# Words that few other languages share.
ENGLISH = frozenset(
    """the and of that with from this have has had are were been which they their would not than
    its his she who but there about after when you it""".split()  # noqa: SIM905
)
# The identifier is unsure of any short text, so one of these, or an accent, must bear it out.
ELSEWHERE = frozenset(
    """el la los las un una es fue y que en por le les une est et du des il è di che da o os uma foi
    em não der die das ist hat wurde und ein eine nicht het een zijn heeft werd niet van de och är
    på og er har jest nie się w na z je se ve bir bu yang dan""".split()  # noqa: SIM905
)
IN_A_NAME = re.compile(r" (?:de la|de los|van der?|y)(?= [A-Z])")
SURE, ENOUGH_ALONE = 0.95, 8


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def is_foreign(text: str) -> bool:
    """Whether a text is not in English.

    Names say nothing of the language around them, so they are left out.
    """
    said = [word for word in WORD.findall(IN_A_NAME.sub(" ", text[:2000])) if word.isalpha()]
    if sum(word.lower() in ENGLISH for word in said) >= max(1, len(said) / 12):
        return False
    letters = "".join(said)
    if sum(letter > "\u036f" for letter in letters) > len(letters) / 2:
        return True  # Another script.
    plain = [word.lower() for word in said if not word.istitle()]
    plain += [word.lower() for word in said[:1] if word.istitle() and word.lower() in ELSEWHERE]
    signs = sum(word in ELSEWHERE or not word.isascii() for word in plain)
    english = sum(word in FUNCTION_WORDS for word in plain)
    is_suspect = (
        signs > english or signs == english > 1 or (len(plain) >= ENOUGH_ALONE and not english)
    )
    return (
        is_suspect and len(plain) > 1 and 1 - dict(_identifier().rank(" ".join(plain)))["en"] > SURE
    )
