"""Tells a hyphen that belongs to a word from one that only breaks it at the end of a line."""

import re
from collections.abc import Iterable
from itertools import pairwise

from engine.language.dictionary import word_counts

LONGEST_WORD = 40
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HEAD = re.compile(r"[^\W\d_]+(?=-$)")
_TAIL = re.compile(r"[^\W\d_]+")
PREFIXES = frozenset(["anti", "co", "de", "ex", "mid", "multi", "non", "post", "pre", "re", "semi"])
# Words that mean something else without their hyphen.
TWO_MEANINGS = re.compile(
    r"re-(?:sign|cover|form|creat|sent|leas|serv|sort|treat|count|collect|press|solv|lay|mark|pair"
    r"|bound|dress|fus|prov|strain|claim|present|search|side?)(?:e|e?s|e?d|ing|ion)?|co-ops?|un-ioni\w+"
)
AMERICAN_SPELLINGS = (("our", "or"), ("is(?=e|ing|ation)", "iz"), ("yse", "yze"), ("tre", "ter"))


def is_english_word(word: str) -> bool:
    """Whether a word in lower case is in the dictionary, in British or American spelling."""
    spellings = (re.sub(british, american, word) for british, american in AMERICAN_SPELLINGS)
    return word in word_counts() or any(spelling in word_counts() for spelling in spellings)


class Hyphenation:
    """Joins a document's wrapped lines, going by its own spellings and then by a dictionary."""

    def __init__(self, paragraphs: Iterable[list[str]]) -> None:
        self._words = set[str]()
        broken = list[tuple[str, str]]()
        for lines in paragraphs:
            for before, line in pairwise(["", *lines]):
                words = _WORD.findall(line.lower())
                if halves := _halves(before, line):
                    broken.append((halves[0].lower(), halves[1].lower()))
                self._words.update(words[bool(halves) : -1 if line.endswith("-") else None])
        self._breaks_words = any(
            self._is_word(head + tail) and not (self._is_word(head) and self._is_word(tail))
            for head, tail in broken
        )

    def join(self, before: str, after: str) -> tuple[str, str]:
        """A line as it reads once the next follows it, and what stands between the two."""
        last = before.rpartition(" ")[2]
        if halves := _halves(before, after):
            if after.partition(" ")[0] in ("and", "or") and not self._is_word("".join(halves)):
                return before, " "  # As in "full- and part-time".
            return (before if "://" in last or self._keeps_hyphen(*halves) else before[:-1]), ""
        is_attached = len(last) > 1 and last.endswith(("-", "–", "—", "/"))
        return before, "" if is_attached else " "

    def unwrapped(self, text: str) -> str:
        """Text of several lines as one."""
        lines = text.split("\n")
        return "".join("".join(self.join(*pair)) for pair in pairwise(lines)) + lines[-1]

    def _is_word(self, word: str) -> bool:
        return word in self._words or is_english_word(word)

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        if tail[0].isupper() != head.isupper() and len(head) > 1:
            return True  # As in "anti-American" and "UK-based".
        head, tail = head.lower(), tail.lower()
        whole, hyphenated = head + tail, f"{head}-{tail}"
        if hyphenated in self._words or len(head) == 1:
            return True
        if TWO_MEANINGS.fullmatch(hyphenated):
            return not (self._breaks_words and whole in self._words)
        if self._is_word(whole):
            is_prefixed = head in PREFIXES and self._is_word(tail) and whole not in self._words
            return is_prefixed and not self._breaks_words
        if self._is_word(tail) and len(tail) > 2:
            return self._is_word(head) or head in PREFIXES or not self._breaks_words
        return head in PREFIXES and not self._breaks_words


def _halves(before: str, after: str) -> tuple[str, str] | None:
    """The letters on each side of a hyphen that ends a line."""
    head = before.endswith("-") and _HEAD.search(before[-LONGEST_WORD:])
    tail = _TAIL.match(after)
    return (head[0], tail[0]) if head and tail else None
