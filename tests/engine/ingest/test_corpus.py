import json

import pytest

from engine.domain.errors import FactdeskError
from tests.engine.ingest.speech.reading import read


def test_a_corpus_keeps_its_ids_and_kinds():
    rows = [{"ID": 7, "Text": "One\u2028line."}, {"id": "f", "text": "No.", "kind": "fact_check"}]
    lines = "\n\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    assert [(document.id, document.kind) for document in read("c.jsonl", lines).documents] == [
        ("7", "text"),
        ("f", "fact_check"),
    ]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('{"text": "x"}\n{oops', "Line 2"),
        ('{"id": 1, "text": "x"}\n{"id": 1, "text": "y"}', "line 2 .* earlier line"),
        ('{"claim": "x"}', 'no "text"'),
    ],
)
def test_a_bad_line_is_refused_with_its_cause(lines, cause):
    with pytest.raises(FactdeskError, match=cause):
        read("a.jsonl", lines)
