"""Restores letters that a file draws in a ligature and leaves out of its text.

Some programs name only a ligature's last letter, so that "The office" reads "he oice".
"""

from collections import defaultdict

from engine.ingest.pdf.page import Word

# What a letter stands for when it is at least so many times as wide as it should be.
LIGATURES = {
    "i": ((2.6, "ffi"), (1.7, "fi")),
    "l": ((2.6, "ffl"), (1.7, "fl")),
    "f": ((1.5, "ff"),),
    "h": ((1.7, "Th"),),
}


class LigatureFinder:
    """Gathers the widths of the letters that end ligatures, on one page."""

    def __init__(self) -> None:
        self._letters = defaultdict[tuple[str, str], list[tuple[float, Word, int]]](list)

    def add(self, word: Word, font: str, left: float, right: float) -> None:
        """Notes the last letter of a word, which stands between these two edges."""
        place = len(word.text) - 1
        self._letters[font, word.text[place]].append(((right - left) / word.size, word, place))

    def forget_last(self, font: str, letter: str, word: Word) -> None:
        """Drops a letter that has turned out to be the start of a ligature which is spelled out."""
        if (known := self._letters.get((font, letter))) and known[-1][1] is word:
            known.pop()

    def restore(self) -> None:
        """Spells out each letter that is far wider than the same letter elsewhere in its font."""
        found = []
        for (font, letter), seen in self._letters.items():
            widths = sorted(width for width, _, _ in seen)
            if not font or not widths or (usual := widths[len(widths) // 4]) <= 0:
                continue
            for width, word, place in (one for one in seen if one[0] > 1.5 * usual):
                fitting = (text for ratio, text in LIGATURES[letter] if width > ratio * usual)
                found.append((place, word, next(fitting, letter)))
        for place, word, text in sorted(found, key=lambda one: -one[0]):
            word.text = word.text[:place] + text + word.text[place + 1 :]
