"""Graphs as bytes: one is kept with each check, and a set of them ships for retraining."""

from collections.abc import Sequence

import torch
from safetensors.torch import load, save

from engine.reasoning.features import Graph, assemble

# The other tensors of a graph follow from these.
LINKED = ("part_claim", "evidence_claim", "reading_claim", "part_links", "evidence_links")


def pack(graphs: Sequence[Graph]) -> bytes:
    keys = sorted(set(graphs[0].keys()) - {*LINKED, "num_nodes"})
    tensors = {"sizes": torch.tensor([[len(one[key]) for key in keys] for one in graphs]).short()}
    for key in keys:
        joined = torch.cat([graph[key] for graph in graphs]).cpu()
        tensors[key] = joined.half() if joined.is_floating_point() else joined.short()
    return save(tensors)


def unpack(data: bytes) -> list[Graph]:
    tensors = load(data)
    sizes, columns = tensors.pop("sizes").T.tolist(), {}
    for (key, joined), own in zip(sorted(tensors.items()), sizes, strict=True):
        columns[key] = (joined.float() if joined.is_floating_point() else joined.long()).split(own)
    return [
        assemble(**{key: column[place] for key, column in columns.items()})
        for place in range(len(sizes[0]))
    ]
