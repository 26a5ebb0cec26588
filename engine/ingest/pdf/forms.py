"""Puts each form value and tick box together with its label."""

from collections.abc import Sequence
from dataclasses import replace

from engine.ingest.pdf.geometry import Rect
from engine.ingest.pdf.page import TICKED, UNTICKED, Run, Word
from engine.language.typeset import starts_lower

# In font sizes: how far a label may be from a tick box on its left, from one that opens its row,
# and from a field below or above it.
BESIDE, FURTHEST, ABOVE, BELOW = 3, 15, 1.6, 0.8


def with_labels(runs: Sequence[Run]) -> list[Run]:
    """The runs, with each field and its label as one. A label that was taken is not said twice."""
    printed, fields = [run for run in runs if not run.is_field], [r for r in runs if r.is_field]
    for field in fields:
        _level_with_label(field, fields, printed)
    fields.sort(key=lambda run: (run.base, run.left))
    labelled, taken = list[Run](), set[Run]()
    while fields:
        row = sorted(
            (run for run in (*fields, *printed) if run not in taken and _is_level(run, fields[0])),
            key=lambda run: run.left,
        )
        for parts, place in _row_entries(row, printed, taken):
            taken.update(parts)
            labelled.append(_entry(parts, place))
        fields = [field for field in fields if field not in row]
    return [*(run for run in printed if run not in taken), *labelled]


def is_tick_box(run: Run) -> bool:
    """Whether the run is a box alone, ticked or not."""
    return run.text in (TICKED, UNTICKED)


def _is_level(run: Run, field: Run) -> bool:
    return abs(run.base - field.base) < 0.7 * field.size


def _level_with_label(field: Run, fields: Sequence[Run], printed: Sequence[Run]) -> None:
    """Moves a tall field's value to the line of a label that stands anywhere beside the field."""
    left = [run for run in printed if run.right <= field.left]
    if is_tick_box(field) or any(_is_level(run, field) for run in left):
        return
    beside = (run for run in left if field.top < run.base < field.bottom + 0.3 * run.size)
    free = [run for run in beside if not any(_is_level(run, other) for other in fields)]
    if free and (free[0].text.endswith(":") or not _label_above(field, printed)):
        field.base = min(run.base for run in free)


def _row_entries(
    row: list[Run], printed: Sequence[Run], taken: set[Run]
) -> list[tuple[list[Run], Run]]:
    """The parts of each entry of a row in the order they are read, and the one that places it."""
    fields = [run for run in row if run.is_field]
    is_sentence = any(starts_lower(run.text) for run in row[1:] if not run.is_field)
    if is_sentence and not any(map(is_tick_box, fields)) and not row[0].text.endswith(":"):
        return [(row, row[0])]
    boxes = [run for run in fields if is_tick_box(run)]
    labels_follow = bool(boxes) and _label_after(boxes[-1], row) is not None
    entries = []
    for field in fields:
        before = [run for run in row[: row.index(field)] if not run.is_field]
        if is_tick_box(field) and labels_follow:
            label = _label_after(field, row)
            asked = [run for run in before if run.right <= boxes[0].left + 1][-1:]
            is_asked = asked and (len(boxes) > 1 or asked[0].text.endswith((":", "?")))
            entries.append(([*(asked if is_asked else []), field, *filter(None, [label])], field))
            continue
        above = _label_above(field, printed)
        if not is_tick_box(field) and (not above or above in taken):
            above = _label_below(field, printed) or above
        is_next = bool(before) and row[row.index(field) - 1] is before[-1]
        if before and len(fields) > 1 and len([run for run in row if not run.is_field]) == 1:
            labels = [before[-1], *filter(None, [_label_above(field, printed, 30)])]
        elif is_next:
            is_asked = is_tick_box(field) and len(boxes) > 1 and row[1] is not boxes[0]
            labels = [row[0], before[-1]] if is_asked else [before[-1]]
        else:
            labels = [above] if above else []
        if is_tick_box(field) and labels and not starts_lower(labels[-1].text):
            entries.append(([*labels[:-1], field, labels[-1]], labels[-1] if is_next else field))
        else:
            entries.append(([*labels, field], labels[-1] if is_next else field))
    return entries


def _label_after(box: Run, row: list[Run]) -> Run | None:
    after = row[row.index(box) + 1 :][:1]
    reach = FURTHEST if is_tick_box(row[0]) else BESIDE
    is_near = after and not after[0].is_field and after[0].left - box.right < reach * box.size
    return after[0] if is_near else None


def _label_above(field: Run, printed: Sequence[Run], reach: float = ABOVE) -> Run | None:
    above = [
        run
        for run in printed
        if run.overlap(field) > 0
        and run.base < field.base - field.size / 2
        and field.top - run.bottom < reach * field.size
        and (reach == ABOVE or run.width < 2 * field.width + 4 * run.size)
    ]
    return max(above, key=lambda run: run.base, default=None)


def _label_below(field: Run, printed: Sequence[Run]) -> Run | None:
    below = (run for run in printed if -0.3 < (run.top - field.bottom) / field.size < BELOW)
    labels = (run for run in below if run.overlap(field) > 0 and not run.text.endswith((".", ":")))
    return next(labels, None)


def _entry(parts: list[Run], place: Run) -> Run:
    """The parts as one run, which stands where the placing part does."""
    words: list[Word] = []
    for part in parts:
        if words and part.is_field and not is_tick_box(part) and len(parts) <= 3:
            needs_colon = words[-1].text[-1:].isalpha() or words[-1].text.endswith(")")
            if needs_colon and part is parts[-1] and not words[-1].is_field:
                words[-1] = replace(words[-1], text=words[-1].text + ":")
        is_attached = part.text[0] in ",.;" or (bool(words) and words[-1].text in ("$", "£", "€"))
        words += [replace(part.words[0], follows_space=not is_attached), *part.words[1:]]
    run = Run.of(words)
    own = Rect(place.left, place.top, max(part.right for part in parts), place.bottom)
    run.left, run.right, run.base = min(own.left, parts[-1].left), own.right, place.base
    run.top, run.bottom = place.base - 0.8 * run.size, place.base + 0.2 * run.size
    return run
