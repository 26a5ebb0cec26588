"""Whether a document is a draft itself, or so like it that it may be a copy."""

from engine.language.words import shingles, words

# The shares of the draft's runs of words, and of the document's, that the two have in common.
OF_THE_DRAFT, OF_THE_DOCUMENT, NEARLY_ALL = 0.3, 0.15, 0.8
# Fewer shared runs than these may be one sentence, or one quotation, from a real source.
ONE_SENTENCE, LONG_QUOTATION = 15, 40


def has_same_words(draft: str, document: str) -> bool:
    """Whether the two differ only in layout, case and punctuation."""
    return words(draft) == words(document)


def is_much_like(draft: str, document: str) -> bool:
    """Whether the two share much of their wording, or a long document holds nearly all of it."""
    own, theirs = shingles(draft), shingles(document)
    shared = len(own & theirs)
    if shared < OF_THE_DOCUMENT * len(theirs):
        return shared >= max(NEARLY_ALL * len(own), LONG_QUOTATION)
    is_substantial = shared >= min(ONE_SENTENCE, max(len(own), len(theirs)) / 2)
    return is_substantial and shared >= OF_THE_DRAFT * len(own)
