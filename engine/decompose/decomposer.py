"""Turns a claim into parts, each a statement to judge and the question that it answers."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from engine.domain.claims import Part
from engine.domain.progress import CheckObserver
from engine.domain.protocols import Encoder, Writer
from engine.language import splits
from engine.language.questions import asks_about
from engine.language.splits import ASK_PROMPT, SEPARATOR, SPLIT_PROMPT
from engine.language.words import words

QUESTION_TOKENS = 40


class Decomposition(NamedTuple):
    """A claim's parts while they are being written. The statements are ready first."""

    statements: Future[Sequence[str]]
    parts: Future[Sequence[Part]]


@dataclass(frozen=True)
class Decomposer:
    """Splits claims with a language model, and keeps only the splits that are faithful."""

    writer: Writer
    encoder: Encoder
    # For a longer claim that stays whole, a question is slow to write and mostly clumsy.
    longest_asked: int = 16

    def start(self, claim: str, observer: CheckObserver, *, may_split: bool) -> Decomposition:
        """Starts to write the parts in the background, so that the search need not wait.

        The whole claim is always the first statement, so a bad split cannot lose it.
        """

        def write_statements() -> Sequence[str]:
            statements = [claim, *(self.split(claim) if may_split else ())]
            observer(statements, ())
            return statements

        beside = ThreadPoolExecutor(1)
        statements = beside.submit(write_statements)
        parts = beside.submit(lambda: self.with_questions(statements.result()))
        beside.shutdown(wait=False)
        return Decomposition(statements, parts)

    def draft(self, claim: str) -> list[str]:
        """The statements as the language model writes them."""
        if not splits.split_points(claim):
            return []
        (answer,) = self.writer.write([SPLIT_PROMPT + claim], min(300, 30 + len(claim) // 2))
        return [piece.strip() for piece in answer.split(SEPARATOR.strip())]

    def split(self, claim: str) -> list[str]:
        """The claim's statements, or none unless they add nothing, follow from it and cover it."""
        statements = splits.tidy(claim, self.draft(claim))
        if not splits.is_whole_split(claim, statements):
            return []
        read = zip(
            statements, self.encoder.read([(claim, part) for part in statements]), strict=True
        )
        entailed = [statement for statement, entailment in read if entailment.logits.argmax() == 0]
        return entailed if splits.is_whole_split(claim, entailed) else []

    def with_questions(self, statements: Sequence[str]) -> Sequence[Part]:
        """The parts. One for which no good question is written gets a plain one."""
        whole, *split = statements
        if not split and len(words(whole)) > self.longest_asked:
            return [plain_part(whole)]
        answers = self.writer.write(
            [ASK_PROMPT + text for text in split or [whole]], QUESTION_TOKENS
        )
        questions = ["".join(answer.partition("?")[:2]) for answer in answers]
        parts = [
            Part(question, statement) if asks_about(question, statement) else plain_part(statement)
            for question, statement in zip(questions, split or [whole], strict=True)
        ]
        return [Part(" ".join(part.question for part in parts), whole), *parts] if split else parts


def plain_part(statement: str) -> Part:
    """A part whose question only repeats its statement."""
    return Part(f"What do the sources say about this: {statement.rstrip('.?! ')}?", statement)
