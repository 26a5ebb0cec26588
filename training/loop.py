"""The one training loop: seeded, with progress, and able to go on where it stopped."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from engine.domain.progress import Report

Batch = TypeVar("Batch")
CHECKPOINT_SECONDS = 60
WARM_UP = 0.05


def fit(
    model: nn.Module,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    *,
    rate: float,
    checkpoint: Path,
    report: Report,
    seed: int,
) -> None:
    """Takes one AdamW step a batch, at a rate that warms up and then falls to nothing."""
    learned = {name: value for name, value in model.named_parameters() if value.requires_grad}
    optimiser = torch.optim.AdamW(learned.values(), lr=rate, weight_decay=0.02)
    done, saved_at = 0, time.monotonic()
    if checkpoint.exists():
        state = torch.load(checkpoint)
        model.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
    for step in range(done, len(batches)):
        torch.manual_seed(seed + step)  # So that a resumed run draws what an unbroken one does.
        through = (step + 0.5) / len(batches)
        schedule = min(through / WARM_UP, (1 - through) / (1 - WARM_UP))
        optimiser.param_groups[0]["lr"] = rate * schedule
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(batches[step]))
        nn.utils.clip_grad_norm_(learned.values(), 1.0)
        optimiser.step()
        report(f"Training the {checkpoint.stem}", step + 1, len(batches))
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step + 1 == len(batches):
            state = {"weights": learned, "optimiser": optimiser.state_dict(), "done": step + 1}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved_at = time.monotonic()
