"""Trains the classifier that tells a claim that is worded as an opinion from a plain one."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.decompose.drafts import sentence_features
from engine.domain.protocols import Embedder
from training.data.examples import read_rows
from training.generate.world import World, sentence

# Debates have few plain statements of fact, which a news report is full of.
INVENTED_FACTS, INVENTED_OPINIONS, BORROWED_CLAIMS = 500, 300, 150
# Set by cross-validation on claimbuster's train split.
DECAY, WORTH_A_CLAIM, MADE_UP_WEIGHT = 1e-3, 1.4, 0.3


def labelled_sentences(folders: Sequence[Path], seed: int) -> list[tuple[str, bool, float]]:
    """Sentences, each with whether it is worth checking and its weight.

    There are none if no set says which of its sentences are worth checking.
    """
    world, sets = World(seed), [read_rows(folder / "train.jsonl") for folder in folders]
    marked = [row for rows in sets for row in rows if "checkworthy" in row]
    if not marked:
        return []
    worthy = []
    for claims in ([row["claim"] for row in rows if row.get("label")] for rows in sets):
        worthy += world.random.sample(claims, min(len(claims), BORROWED_CLAIMS))
    facts = (world.fact() for _ in range(INVENTED_FACTS))
    worthy += (world.pick([fact.statement, fact.proof]) for fact in facts)
    found = [(row["claim"], row["checkworthy"], 1.0) for row in marked]
    found += ((text, True, MADE_UP_WEIGHT) for text in worthy)
    for _ in range(INVENTED_OPINIONS):
        subject = world.subject(world.pick(list(world.catalogue["subjects"])))
        found.append((sentence(world.frame("opinions").format(s=subject)), False, MADE_UP_WEIGHT))
    return found


def train_worthiness(
    labelled: Sequence[tuple[str, bool, float]], embedder: Embedder, path: Path
) -> None:
    """Fits a logistic regression to the sentences, and writes its weights."""
    features = torch.from_numpy(sentence_features([text for text, *_ in labelled], embedder))
    labels, weights = torch.tensor([row[1:] for row in labelled], dtype=torch.float32).T
    centre = features.mean(0)
    weight, bias = (torch.zeros(size, requires_grad=True) for size in (features.shape[1], 1))
    optimiser = torch.optim.LBFGS([weight, bias], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        odds, worth = (features - centre) @ weight + bias, torch.tensor(WORTH_A_CLAIM)
        value = binary_cross_entropy_with_logits(odds, labels, weights, pos_weight=worth)
        torch.autograd.backward(value := value + DECAY * weight.square().sum())
        return value

    optimiser.step(loss)
    save_file({"weight": weight.detach(), "bias": (bias - centre @ weight).detach()}, path)
