"""Turns a claim into parts, each a question to search with and a statement to judge."""

from collections.abc import Sequence

from engine.method import Method
from engine.ports import Encoder, Writer
from engine.text import splits
from engine.text.splits import ASK_PROMPT, SEPARATOR, SPLIT_PROMPT
from engine.text.words import coverage, name_stems, stems, words
from engine.types import Part

QUESTION_TOKENS = 40
ASKING = stems("many much long often change effect happen about number percentage share")


def split_into_parts(
    claim: str, writer: Writer, encoder: Encoder, method: Method
) -> Sequence[Part]:
    """The whole claim is always part 0, so a bad split cannot lose it."""
    statements = split_claim(claim, writer, encoder) if method.split else []
    return [Part(_plain_question(statement), statement) for statement in (claim, *statements)]


def with_questions(parts: Sequence[Part], writer: Writer, method: Method) -> Sequence[Part]:
    if not method.ask or (
        len(parts) == 1 and len(words(parts[0].statement)) > method.longest_asked
    ):
        return parts
    plain = parts[1:] or parts
    answers = writer.write([ASK_PROMPT + part.statement for part in plain], QUESTION_TOKENS)
    written = ["".join(answer.partition("?")[:2]) for answer in answers]
    asked = [
        Part(question, part.statement) if _asks_about(question, part.statement) else part
        for question, part in zip(written, plain, strict=True)
    ]
    whole = Part(" ".join(part.question for part in asked), parts[0].statement)
    return [whole, *asked] if len(parts) > 1 else asked


def write_split(claim: str, writer: Writer) -> list[str]:
    if not splits.joints(claim):
        return []
    (answer,) = writer.write([SPLIT_PROMPT + claim], min(300, 30 + len(claim) // 2))
    return [piece.strip() for piece in answer.split(SEPARATOR.strip())]


def split_claim(claim: str, writer: Writer, encoder: Encoder) -> list[str]:
    """Nothing, unless the statements add nothing, follow from the claim and cover it."""
    statements = splits.tidy(claim, write_split(claim, writer))
    if not splits.is_whole_split(claim, statements):
        return []
    logits = encoder.read([(claim, statement) for statement in statements])[:, :3]
    entailed = [one for one, row in zip(statements, logits, strict=True) if row.argmax() == 0]
    return entailed if splits.is_whole_split(claim, entailed) else []


def _asks_about(question: str, statement: str) -> bool:
    """A question is kept only if it is put in the statement's own terms."""
    added = stems(question) - stems(statement) - ASKING
    is_faithful = len(added) <= 1 and not added & name_stems(question)
    return question.endswith("?") and is_faithful and coverage(statement, question) >= 0.25


def _plain_question(statement: str) -> str:
    return f"What do the sources say about this: {statement.rstrip('.?! ')}?"
