"""Everything before the reasoner: the parts, the search, and the reading of what was found."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from engine.decompose import split_into_parts, with_questions
from engine.method import Method
from engine.pictures.evidence import Examined, examine, picture_documents
from engine.pictures.eyes import Eyes
from engine.ports import Embedder, Encoder, Inquiry, Library, Query, Writer
from engine.progress import Watch, unwatched
from engine.reasoning.case import Case, Reading
from engine.reasoning.reading import read_evidence, read_groups
from engine.retrieval.bridges import find_bridge
from engine.retrieval.rethink import Kept
from engine.retrieval.search import Search
from engine.text.pairs import standalone
from engine.text.reference import with_subject
from engine.types import Claim, Part, Passage


@dataclass(frozen=True)
class Dossier:
    """All that was found and read for one claim.

    `aside` holds the readings of unreliable sources, which the reasoner never sees.
    """

    case: Case
    search: Search
    query: Query
    pictures: Sequence[Examined]
    aside: Sequence[Reading]
    copies: dict[Passage, int]


@dataclass(frozen=True)
class Researcher:
    """Finds and reads a claim's evidence. Training builds its graphs with this too."""

    writer: Writer
    embedder: Embedder
    encoder: Encoder
    eyes: Eyes
    method: Method = field(default_factory=Method)

    def research(
        self,
        claim: Claim,
        library: Library | None,
        online: Inquiry | None = None,
        watch: Watch = unwatched,
    ) -> Dossier:
        """Splits the claim, searches for each part, and reads what is kept."""
        statement, method = standalone(claim), self.method
        pictures = examine(claim, self.eyes, library)
        shown = [each for one in pictures for each in picture_documents(one, statement, claim)]
        search = Search(claim, self.embedder, library if claim.searches_library else None, method)
        search.give([*with_subject(claim).evidence, *shown])
        is_photo_alone = bool(pictures) and not (search.given or claim.searches_library)
        splitting = replace(method, split=method.split and not is_photo_alone)

        def split() -> Sequence[Part]:
            parts = split_into_parts(statement, self.writer, self.encoder, splitting)
            watch(parts, [])
            return parts

        # The language model writes while the whole claim is searched for.
        with ThreadPoolExecutor(1) as beside:
            pieces = beside.submit(split)
            asked = beside.submit(lambda: with_questions(pieces.result(), self.writer, method))
            if online:
                search.take(online.ask(statement), statement)
            is_by_question = method.question_share and search.library
            query = search.query(statement)
            kept = [search.keep(query, query, asked.result()[0].question if is_by_question else "")]
            parts = (asked if is_by_question else pieces).result()
            kept += [
                search.keep(search.query(one.statement), query, one.question) for one in parts[1:]
            ]
            watch(parts, list(dict.fromkeys(one.passage for own in kept for one in own)))
            readings = read_evidence(parts, kept, self.encoder, method)
            if method.second_search and claim.searches_library:
                readings = self._search_again(parts, kept, readings, search, online)
            aside = read_groups(
                parts, [(0, [one]) for one in search.unreliable], self.encoder, kept
            )
            case = Case(asked.result(), readings, query.vector, claim.date)
        copies = {one.passage: one.copies for own in kept for one in own}
        return Dossier(case, search, query, pictures, aside, copies)

    def _search_again(
        self,
        parts: Sequence[Part],
        kept: Sequence[Sequence[Kept]],
        readings: list[Reading],
        search: Search,
        online: Inquiry | None,
    ) -> list[Reading]:
        """A part that nothing decides gets a second query, from the names found for it."""
        decided = {one.part for one in readings if one.decides >= 0.5}
        if 0 in decided:
            return readings
        links: dict[Passage, Kept] = {}
        # Part 0 is the whole claim, which is searched for again only if it was not split.
        first = 1 if len(parts) > 1 else 0
        for part in range(first, len(parts)):
            if part in decided or not (
                bridge := find_bridge(parts[part].statement, kept[part][:3])
            ):
                continue
            # A name from the user's own documents is not sent anywhere.
            if online and bridge.passage.passage.document.fetched_at:
                search.take(online.ask(", ".join(bridge.names), again=True), bridge.query)
            query = search.query(bridge.query)
            if far := bridge.far_side(search.find_evidence(query)):
                links[bridge.passage.passage] = bridge.passage
                links[far.passage] = Kept(far.passage, float(far.vector @ query.vector), 0.0, 0)
        if not links or any(set(links) <= set(one.passages) for one in readings):
            return readings
        others = [own[0] for part, own in enumerate(kept) if part in decided and own]
        group = list(({one.passage: one for one in others} | links).values())
        (joint,) = read_groups(parts, [(0, group)], self.encoder, [group] * len(parts))
        return (
            [*(one for one in readings if not one.is_joint), joint]
            if joint.decides >= 0.5
            else readings
        )
