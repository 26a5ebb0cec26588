"""Checks each claim of a draft or a speech."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from engine.decompose.articles import Sentence, sort_sentences
from engine.domain.blocks import Block
from engine.domain.errors import FactdeskError
from engine.domain.locations import BLOCK_GAP
from engine.domain.result import Result
from engine.domain.text import clean_text
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from engine.language.written_dates import parse_date
from storage.accounts import Person
from ui.services.checks import CheckService
from ui.services.parallel import check_all, in_threads


@dataclass(frozen=True)
class Article:
    """A text with its sentences sorted into claims and the rest, and who said it when."""

    text: str
    sentences: Sequence[Sentence]
    speaker: str
    date: str

    @property
    def claims(self) -> list[Sentence]:
        """The sentences that are worth checking."""
        return [sentence for sentence in self.sentences if sentence.kind == "claim"]


@dataclass(frozen=True)
class ArticleService:
    """Finds an article's claims, and checks them against the library."""

    checks: CheckService

    def read(self, given: File | str, speaker: str, date: str) -> Article:
        """Sorts the sentences of a file or a text. Without a date, the file's own is taken."""
        models, day = self.checks.models, parse_date(date)
        if isinstance(given, File):
            documents = read_file(given, given.id, self.checks.ocr_context).documents
            if not documents:
                raise FactdeskError(f"{given.name} is a picture: give the article as text or PDF.")
            day = day or documents[0].date
            blocks = (block for document in documents for block in document.blocks)
            given = BLOCK_GAP.join(_as_shown(block) for block in blocks if not block.caveat)
        text = clean_text(given).strip()
        sentences = sort_sentences(text, models.embedder(), self.checks.versions.active().folder)
        return Article(text, sentences, speaker, str(day or ""))

    def check(
        self, article: Article, by: Person
    ) -> Iterator[tuple[Sentence, Result | FactdeskError]]:
        """Checks and stores each claim, and yields it with its result or error, in order."""
        request = partial(
            CheckRequest, speaker=article.speaker, date=article.date, article=article.text
        )
        requests = [request(sentence.text, names=sentence.names) for sentence in article.claims]
        with in_threads(self.checks) as submit:
            results = check_all(self.checks, requests, submit, by=by)
            yield from zip(article.claims, results, strict=True)


def _as_shown(block: Block) -> str:
    """A turn keeps its label, so that the reader sees whose claims they are."""
    return (
        f"{block.speaker}: {block.text}" if block.kind == "turn" and block.speaker else block.text
    )
