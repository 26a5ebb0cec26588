"""Graphs as bytes: one is kept with each check, and a set of them ships for retraining."""

from collections.abc import Sequence

import torch
from safetensors.torch import load, save
from torch import Tensor

from engine.reason.graph import CONTEXT_FEATURES, Graph, assemble

# The other tensors of a graph follow from these.
LINKED = ("part_claim", "evidence_claim", "reading_claim", "part_links", "evidence_links")


def pack(graphs: Sequence[Graph]) -> bytes:
    """The graphs as safetensors, in 16 bits."""
    keys = sorted(set(graphs[0].keys()) - {*LINKED, "num_nodes"})
    tensors = {
        "sizes": torch.tensor([[len(graph[key]) for key in keys] for graph in graphs]).short()
    }
    for key in keys:
        joined = torch.cat([graph[key] for graph in graphs]).cpu()
        tensors[key] = joined.half() if joined.is_floating_point() else joined.short()
    return save(tensors)


def unpack(data: bytes) -> list[Graph]:
    """The graphs that `pack` wrote, in this release or an earlier one."""
    tensors = load(data)
    sizes, columns = tensors.pop("sizes").T.tolist(), {}
    for (key, joined), counts in zip(sorted(tensors.items()), sizes, strict=True):
        columns[key] = (joined.float() if joined.is_floating_point() else joined.long()).split(
            counts
        )
    rows = zip(*columns.values(), strict=True)
    return [assemble(**_completed(dict(zip(columns, row, strict=True)))) for row in rows]


def _completed(graph: dict[str, Tensor]) -> dict[str, Tensor]:
    """Graphs from the first release have no context, and the vetoes' facts are in the features."""
    graph.setdefault("reading_context", torch.zeros(len(graph["reading_x"]), CONTEXT_FEATURES))
    if "claim_x" in graph:
        return graph
    lacks_quotation = graph["reading_x"][graph["reading_part"] == 0, -1]
    misquotes = len(lacks_quotation) > 0 and bool(lacks_quotation.all())
    documents = torch.arange(len(graph["evidence_x"]))
    return graph | {"claim_x": torch.tensor([[0.0, misquotes]]), "evidence_document": documents}
