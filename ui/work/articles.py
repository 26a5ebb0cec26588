"""Checks each claim of a draft or a speech."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.articles.sentences import Sentence, sort_sentences
from engine.errors import FactdeskError
from engine.readers.fields import clean_text
from engine.result import Result
from engine.types import Claim
from storage.accounts import Person
from storage.library.plans import Item
from ui.desk import Desk
from ui.work.intake import read_item
from ui.work.many import check_all, in_threads


@dataclass(frozen=True)
class Article:
    text: str
    sentences: Sequence[Sentence]
    speaker: str
    date: dt.date | None

    @property
    def claims(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.kind == "claim"]


def read_article(desk: Desk, given: Item | str, speaker: str, date: dt.date | None) -> Article:
    if isinstance(given, Item):
        documents = read_item(desk, given, desk.models.report).documents
        if not documents:
            raise FactdeskError(f"{given.file.name} is a picture: give the article as text or PDF.")
        date, given = date or documents[0].date, "\n\n".join(one.text for one in documents)
    text = clean_text(given).strip()
    sentences = sort_sentences(text, desk.models.embedder(), desk.versions.active().folder)
    return Article(text, sentences, clean_text(speaker).strip(), date)


def check_article(
    desk: Desk, article: Article, by: Person
) -> Iterator[tuple[Sentence, Result | FactdeskError]]:
    def claim_of(sentence: Sentence) -> Claim | FactdeskError:
        try:
            return Claim(sentence.claim, (), article.speaker, article.date, article=article.text)
        except FactdeskError as error:
            return error

    with in_threads(desk) as submit:
        results = check_all(desk, map(claim_of, article.claims), submit, by=by)
        yield from zip(article.claims, results, strict=True)
