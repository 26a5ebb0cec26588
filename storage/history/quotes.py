"""Finds what past checks hold of removed documents, and erases it."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, delete, or_, select, true, update

from storage import files
from storage.database import Database
from storage.queries import where_in
from storage.tables import check_files, documents, replaced, trails

Json = dict[str, Any]
ERASED = "[erased with its document]"
# What stays of an erased quote: the part that it played, and none of its words or its source.
KEPT = ("id", "stance", "weight", "counted", "replaced", "later", "inputs", "is_input")
NAMED_IN_NOTES = ("title", "name", "caption", "speaker")
# Pasted evidence this long that stands in a document was copied from it.
SHORTEST_COPY = 30
MOST_IDS_SOUGHT = 50


@dataclass(frozen=True)
class Traces:
    """What documents are known by in a check: ids, texts on one line, pictures, files, titles."""

    ids: Collection[str]
    texts: Sequence[str]
    pictures: Collection[str]
    originals: Collection[str]
    titles: Collection[str]

    def has_document(self, document: Json) -> bool:
        """Says whether evidence that was given with a claim is one of them, or a copy."""
        text = " ".join(block["text"] for block in document["blocks"])
        is_known = document["id"] in self.ids or document.get("original") in self.originals
        return bool(text) and (is_known or self.has_text(text))

    def has_text(self, text: str) -> bool:
        """Says whether a text is one of theirs, or a long enough piece of one."""
        text = " ".join(text.split())
        is_long = len(text) >= SHORTEST_COPY
        return any(text == whole or (is_long and text in whole) for whole in self.texts)


Quoted = dict[str, set[str]]
"""For each check that holds something of the documents, those of their ids that it quotes."""


@dataclass(frozen=True)
class StillQuoted:
    """A document that has left the library, and the checks that quote it."""

    id: str
    title: str
    checks: list[str]


def find(connection: Connection, traces: Traces) -> Quoted:
    """Returns the checks that quote the documents under their ids."""
    wanted = select(trails.c.result).where(may_name(traces.ids))
    results = connection.scalars(wanted.execution_options(yield_per=500))
    return {result["check_id"]: ids for result in results if (ids := _quoted_ids(result, traces))}


def erase(connection: Connection, traces: Traces) -> Quoted:
    """Takes the documents out of every check. Verdicts, claims and people's notes stay."""
    quoted, changed = Quoted(), {}
    everything = select(*trails.c["check_number", "result", "asked"])
    for number, result, asked in connection.execute(everything.execution_options(yield_per=500)):
        asked |= {name: asked.get(name, []) for name in ("evidence", "left_out", "unread")}
        before, listed = json.dumps([result, asked]), result["documents"]
        ids = _quoted_ids(result, traces)
        shown = _erase_from(result, asked, traces)
        if json.dumps([result, asked]) != before:
            quoted[result["check_id"]] = ids
            # The graph's features were made from the words.
            changed[number] = {"result": result, "asked": asked, "graph": b""}, shown
        result["documents"] = [doc_id for doc_id in listed if doc_id not in traces.ids]
        if result["documents"] != listed:
            changed.setdefault(number, ({"result": result}, set()))
    for number, (row, shown) in changed.items():
        connection.execute(update(trails).where(trails.c.check_number == number).values(row))
        links = delete(check_files).where(check_files.c.check_number == number)
        connection.execute(links.where(check_files.c.digest.in_(shown)))
    files.release(connection, {digest for _, shown in changed.values() for digest in shown})
    return quoted


def still_quoted(database: Database, ids: Collection[str] = ()) -> list[StillQuoted]:
    """Returns the removed documents whose words are in past checks: all, or those with `ids`."""
    found: dict[str, StillQuoted] = {}
    wanted = select(trails.c.result, trails.c.asked).where(may_name(ids))
    with database.transaction() as connection:
        for result, asked in connection.execute(wanted.execution_options(yield_per=500)):
            given = {item["id"] for item in asked.get("evidence", ())}
            given |= {f"picture-{picture['digest'][:10]}" for picture in result["pictures"]}
            titles = {
                item["doc_id"]: item.get("title") or item.get("name", "")
                for item in _citations(result)
            }
            for doc_id in _cited_ids(result):
                if doc_id in given or "://" in doc_id:
                    continue
                entry = found.setdefault(doc_id, StillQuoted(doc_id, titles.get(doc_id, ""), []))
                entry.checks.append(result["check_id"])
        for table in (documents, replaced):
            for row in where_in(connection, select(table.c.id).distinct(), table.c.id, found):
                del found[row["id"]]
    return [entry for entry in found.values() if not ids or entry.id in ids]


def may_name(ids: Collection[str], *, quoted: bool = False) -> ColumnElement[bool]:
    """Says whether a trail may name one of the documents, or quote one, without parsing it."""
    if not 0 < len(ids) <= MOST_IDS_SOUGHT:
        return true()
    written, key = cast(trails.c.result, Text), '"doc_id": ' if quoted else ""
    return or_(*(written.contains(key + json.dumps(doc_id), autoescape=True) for doc_id in ids))


def _quoted_ids(result: Json, traces: Traces) -> set[str]:
    return {doc_id for doc_id in _cited_ids(result) if doc_id in traces.ids}


def _cited_ids(result: Json) -> list[str]:
    """The documents that a result shows anything of. A working may draw on several."""
    each = ((item["doc_id"], *item.get("input_doc_ids", ())) for item in _citations(result))
    return list(dict.fromkeys(chain.from_iterable(each)))


def _citations(result: Json) -> Iterator[Json]:
    """Everything in a stored result that shows a document's words or picture."""
    copies = (copy for picture in result["pictures"] for copy in picture["copies"])
    lists = ("evidence", "left_out", "gaps", "earlier_checks", "related_pictures")
    items = (*(item for name in lists for item in result.get(name, ())), *copies)
    return (item for item in items if item["doc_id"])


def _erase_from(result: Json, asked: Json, traces: Traces) -> set[str]:
    """Changes a stored check in place, and gives the pictures and files that it must lose."""
    given = [document for document in asked["evidence"] if traces.has_document(document)]
    ids, shown = {*traces.ids, *(item["id"] for item in given)}, _pictures(result)

    def is_erased(item: Json) -> bool:
        return (
            item.get("doc_id") in ids or item.get("picture", item.get("digest")) in traces.pictures
        )

    gone = [item for item in (*_citations(result), *result["pictures"]) if is_erased(item)]
    names = {item.get(key) for item in gone for key in NAMED_IN_NOTES} - {None, ""}
    # A note may also name a document that was passed over, and so was never quoted.
    names |= {f"“{title}”" for title in traces.titles}
    lacks = {gap["text"] for gap in result.get("gaps", ()) if is_erased(gap)}
    names |= lacks
    result["notes"] = [note for note in result["notes"] if not any(name in note for name in names)]
    if lacks:
        result["gaps"] = [gap for gap in result["gaps"] if gap["text"] not in lacks]
    quotes = [*result["evidence"], *result.get("left_out", ())]
    lost = ids | {item.get("doc_id") for item in gone}
    gone += [item for item in quotes if not lost.isdisjoint(item.get("input_doc_ids", ()))]
    texts = {item.get("text") for item in gone}
    asked["left_out"] = [text for text in asked["left_out"] if text not in texts]
    asked["unread"] = [note for note in asked["unread"] if note in result["notes"]]
    if asked.get("article") and traces.has_text(asked["article"]):
        asked["article"] = ""
    has_picture = any(map(is_erased, result["pictures"]))
    holders = _files_holding(asked["evidence"], given, has_picture=has_picture)
    archives = [item for item in asked["evidence"] if _is_a(item, files.ARCHIVE_SUFFIXES)]
    listing_it = [item for item in archives if item.get("original") in holders]
    gone_ids = {document["id"] for document in (*given, *listing_it)}
    asked["evidence"] = [item for item in asked["evidence"] if item["id"] not in gone_ids]
    if given or has_picture:
        # Or checking it again would search the library, and ask the online sources.
        asked["evidence"].append({"id": "erased", "blocks": []})
    for name in ("earlier_checks", "related_pictures", "pictures"):
        result[name] = [item for item in result[name] if not is_erased(item)]
    for picture in result["pictures"]:
        picture["copies"] = [copy for copy in picture["copies"] if not is_erased(copy)]
    for item in [item for item in quotes if item in gone]:
        _blank(item)
    erased = {item["id"] for item in result["evidence"] if item.get("erased")}
    for finding in (finding for part in result["parts"] for finding in part["findings"]):
        if finding["evidence"] in erased:
            finding["comparisons"] = []
    return (shown | holders) - _pictures(result)


def _blank(item: Json) -> None:
    """Empties a quote or a working in place. A working stays one, with its inputs beneath it."""
    kept = {name: item[name] for name in KEPT if name in item}
    if item.get("kind") == "computed":
        kept["kind"] = "computed"
    item.clear()
    item |= kept | {"doc_id": "", "title": "", "text": ERASED, "erased": True}


def _files_holding(evidence: list[Json], erased: list[Json], *, has_picture: bool) -> set[str]:
    """The erased documents' files, and those that hold them, or may hold an erased picture."""
    ids = [document["id"] for document in erased]
    ids += [doc_id[:end] for doc_id in ids for end, sign in enumerate(doc_id) if sign == "/"]
    held = set(ids)
    return {
        document.get("original", "")
        for document in evidence
        if document["id"] in held or (has_picture and _is_a(document, files.CONTAINER_SUFFIXES))
    }


def _is_a(document: Json, suffixes: tuple[str, ...]) -> bool:
    return str(document.get("name", "")).lower().endswith(suffixes)


def _pictures(result: Json) -> set[str]:
    items = (*_citations(result), *result["pictures"])
    return {str(item.get("picture") or item.get("digest", "")) for item in items} - {""}
