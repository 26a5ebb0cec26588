"""Reads a column of labels: which are places, and which stand for several others."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.language.places import Place, places_coded, places_named
from engine.language.table_labels import NAMES, NATIONAL, YES, YES_OR_NO
from engine.language.table_words import BARE_TOTAL, WORDED_TOTAL, without_marks
from engine.tables.dimensions import SUBTOTAL, WHOLE, Dimension, coded

# Labels beyond this many are names, and are not each looked up as a place or a total.
MOST_KNOWN = 2000
# Among more labels than this, "Total" is a name unless its row adds up.
MOST_WITH_TOTALS = 300


def label_dimension(name: str, texts: pl.Series, is_total: NDArray[np.bool_] | None) -> Dimension:
    """A column of labels. `is_total` marks the rows of totals, if these labels name the rows."""
    labels, codes = coded(texts)
    dimension = Dimension(name, "label", labels, codes)
    if name and len(labels) <= 2 and all(map(YES_OR_NO.fullmatch, labels)):
        # A column of ticks says of a row what its header says.
        dimension.labels = [name if YES.fullmatch(label) else f"not {name}" for label in labels]
        dimension.name = ""
        return dimension
    if is_total is not None:
        flagged = set(codes[is_total].tolist()) - set(codes[~is_total].tolist()) - {len(labels)}
        dimension.totals = dict.fromkeys(sorted(flagged), SUBTOTAL)
    if len(labels) <= MOST_KNOWN:
        dimension.labels = [without_marks(label).strip(". ") or label for label in labels]
        dimension.places = _places(dimension.labels)
        dimension.totals = _totals(dimension)
    return dimension


def without_codes(dimensions: Sequence[Dimension]) -> list[Dimension]:
    """Drops a column of places' codes beside one of their names, and learns from it.

    A name that is not known may have a code that is, and a group of countries often has none.
    """
    kept = list(dimensions)
    for names, codes in permutations((found for found in dimensions if found.place_kind), 2):
        pairs = set(zip(names.codes.tolist(), codes.codes.tolist(), strict=True))
        is_twin = len(pairs) <= len(names.labels) + 1 and names.place_kind == codes.place_kind
        if is_twin and {names, codes} <= set(kept) and len(codes.labels[0]) < len(names.labels[0]):
            kept.remove(codes)
            for name, code in pairs:
                if name not in names.places and name < len(names.labels):
                    if code in codes.places:
                        names.places[name] = codes.places[code]
                    if code in codes.totals or code == len(codes.labels):
                        names.totals.setdefault(name, SUBTOTAL)
    return kept


def mark_groups_of_places(dimension: Dimension, values: NDArray[np.float64]) -> None:
    """Among places, one of no known name is a group if its figures are larger than any place's."""
    if not (dimension.place_kind and values.size):
        return
    known = [code for code in dimension.places if code not in dimension.totals]
    largest = np.fmax.reduce(values[np.isin(dimension.codes, known)])
    is_larger = (values > 1.5 * abs(largest)).mean(1) >= 0.4
    for code in sorted(set(dimension.codes[is_larger].tolist()) - set(dimension.places)):
        if code < len(dimension.labels) and is_larger[dimension.codes == code].mean() > 0.5:
            dimension.totals.setdefault(code, SUBTOTAL)


def keep_bare_totals(dimension: Dimension) -> None:
    """In a list of events, "Nationwide" and "Total Security Ltd" are labels like any other."""
    totals = dimension.totals.items()
    dimension.totals = {
        n: level for n, level in totals if BARE_TOTAL.fullmatch(dimension.labels[n])
    }


def _places(labels: Sequence[str]) -> dict[int, Place]:
    """Where a name fits two places, it is of the kind that most of the others are."""
    by_code = [places_coded(label) for label in labels]
    are_codes = 2 * sum(map(bool, by_code)) > len(labels) > 2
    found = by_code if are_codes else [places_named(label) for label in labels]
    kinds = Counter((place.kind, place.within) for places in found for place in places)
    if 4 * sum(map(bool, found)) < len(labels):
        return {}
    return {
        code: max(places, key=lambda place: kinds[place.kind, place.within])
        for code, places in enumerate(found)
        if places
    }


def _totals(dimension: Dimension) -> dict[int, int]:
    """A country among its states is their whole, and a region among countries is a subtotal."""
    totals, places = dict(dimension.totals), dimension.places
    parents = Counter(place.within for place in places.values() if place.kind != "region")
    are_regions = 2 * sum(place.kind == "region" for place in places.values()) > len(places)
    if are_regions:
        parents.update(place.within for place in places.values())
    for code, label in enumerate(dimension.labels):
        place = places.get(code)
        if place and (place.name == "World" or 2 * parents[place.name] > len(places)):
            totals[code] = WHOLE
        elif place and place.kind == "region" and not are_regions:
            totals[code] = SUBTOTAL
        elif len(dimension.labels) > MOST_WITH_TOTALS and code not in totals:
            continue
        elif BARE_TOTAL.fullmatch(label) or (
            NATIONAL.fullmatch(label) and not NAMES.search(dimension.name)
        ):
            totals[code] = SUBTOTAL if label.lower().startswith("sub") else WHOLE
        elif (worded := WORDED_TOTAL.fullmatch(label)) and len(dimension.labels) > 2:
            is_short = worded["rest"] is not None and len(label.split()) <= 3
            if is_short and (label.startswith("All ") or len(dimension.labels) <= 40):
                totals.setdefault(code, SUBTOTAL)
    ends = (0, len(dimension.labels) - 1)
    at_an_end = [code for code in ends if code in totals and code not in places]
    if at_an_end and WHOLE not in totals.values():
        totals[at_an_end[-1]] = WHOLE
    return totals if len(totals) < len(dimension.labels) else {}
