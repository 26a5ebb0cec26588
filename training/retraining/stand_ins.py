"""Makes up for a history that holds a subject's wrong verdicts and not its right ones.

From errors alone the model would learn that it is always wrong there, and no test on the desk's own
checks could tell.
"""

import random
from collections.abc import Sequence

import torch

from engine.reason.graph import Graph
from engine.reason.network import nearness
from training.retraining.examples import TrainingExample

# A little under what the model gets on the public sets.
RIGHT_TO_EACH_WRONG = 2.5
STAND_INS = 600


def right_verdicts_lacking(
    examples: Sequence[TrainingExample], rehearsed: Sequence[Graph], chooser: random.Random
) -> tuple[list[Graph], float]:
    """Rehearsed graphs moved to the subjects that lack some, and how many checks they stand for."""
    topics = torch.cat([example.graph.topic for example in examples])
    is_wrong = torch.tensor([example.is_correction for example in examples])
    near = nearness(topics[is_wrong], topics)
    right_to_each = near[:, ~is_wrong].sum(1) / near[:, is_wrong].sum(1)
    lacking = (RIGHT_TO_EACH_WRONG - right_to_each).clamp(min=0).tolist()
    if not any(lacking):
        return [], 0.0
    drawn = chooser.sample(rehearsed, min(STAND_INS, len(rehearsed)))
    stand_ins = [graph.clone() for graph in drawn]
    subjects = chooser.choices(list(topics[is_wrong]), lacking, k=len(stand_ins))
    for graph, subject in zip(stand_ins, subjects, strict=True):
        graph.topic = subject[None]
    return stand_ins, sum(lacking)
