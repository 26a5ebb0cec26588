"""The second search: a name that the first one found leads to the rest of the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.ports import Candidate
from engine.retrieval.rethink import Kept
from engine.text.words import content_words, name_stems, names, stem, stems

MOST_NAMES = 2


@dataclass(frozen=True)
class Bridge:
    """A passage that names someone whom the claim only describes, and what it leaves open."""

    passage: Kept
    names: Sequence[str]
    open_words: Sequence[str]

    @property
    def query(self) -> str:
        return " ".join([*self.names, *self.open_words])

    def far_side(self, candidates: Sequence[Candidate]) -> Candidate | None:
        """The passage about one of the names that holds most of the open words."""

        def worth(candidate: Candidate) -> int:
            said = stems(candidate.passage.headed_text)
            is_about = any(stems(name) <= said for name in self.names)
            return is_about * len(said & {stem(word) for word in self.open_words})

        own = self.passage.passage.document.id
        others = [one for one in candidates if one.passage.document.id != own and worth(one)]
        return max(others, key=lambda one: (worth(one), one.keyword), default=None)


def find_bridge(statement: str, kept: Sequence[Kept]) -> Bridge | None:
    """The passage must name something that the claim names, and share one more word with it."""
    wanted, named = stems(statement), name_stems(statement)
    for one in kept:
        text = one.passage.headed_text
        shared = wanted & stems(text)
        new = [name for name in names(text) if " " in name and not stems(name) & wanted]
        rest = [word for word in content_words(statement) if stem(word) not in shared]
        if new and rest and shared & named and len(shared) > 1:
            return Bridge(one, list(dict.fromkeys(new))[:MOST_NAMES], rest)
    return None
