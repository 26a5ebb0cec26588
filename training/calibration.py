"""Fits each reasoner's confidence to held-out claims, and picks the one for `auto`."""

from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, cross_entropy

from engine.models.hardware import device
from engine.reason.ensemble import BOTH, Calibration, ReasonerEnsemble
from training.data.weighting import Labelled, source_weights

CAUTIONS = [round(1 + step / 20, 2) for step in range(21)]
# A confident wrong verdict is worse than a hesitant right one.
WRONG_COSTS = 1.5


def calibrated(ensemble: ReasonerEnsemble, tuning: Labelled) -> ReasonerEnsemble:
    """The ensemble with a calibration for each reasoner, and the best one as its default."""
    names = list(ensemble.reasoners)
    if set(BOTH.split("+")) <= set(names):
        names.append(BOTH)
    graphs = [graph for _, graph in tuning]
    targets = torch.cat([graph.claim_y for graph in graphs]).to(device())
    # Confidence must hold on real claims of every kind, however few there are of one.
    mixed, real = source_weights(tuning, 0.15), source_weights(tuning, 0.001, evening=1)
    calibrations, losses = {}, {}
    for name in names:
        logits = ensemble.logits(graphs, name).claim
        fitted, losses[name] = _scale(logits, targets, mixed)
        calibrations[name] = _cautious(fitted, logits, targets.argmax(1), real)
    return replace(ensemble, calibrations=calibrations, best=min(losses, key=losses.__getitem__))


def _scale(logits: Tensor, targets: Tensor, weights: Tensor) -> tuple[Calibration, float]:
    """The temperature and bias with the least cross-entropy, and that cross-entropy."""
    fitted = torch.zeros(5, device=logits.device, requires_grad=True)
    optimiser = torch.optim.Adam([fitted], lr=0.02)
    for _ in range(300):
        optimiser.zero_grad()
        scaled = logits / fitted[0].exp() + fitted[1:]
        loss = (cross_entropy(scaled, targets, reduction="none") * weights).mean()
        torch.autograd.backward(loss + 0.01 * fitted.square().sum())
        optimiser.step()
    bias = [round(value, 4) for value in fitted[1:].tolist()]
    return Calibration(round(fitted[0].exp().item(), 4), bias), loss.item()


def _cautious(fitted: Calibration, logits: Tensor, labels: Tensor, weights: Tensor) -> Calibration:
    def loss(calibration: Calibration) -> float:
        confidence, verdicts = calibration.chances(logits).max(1)
        is_right = (verdicts == labels).float()
        costs = weights * (is_right + WRONG_COSTS * (1 - is_right))
        return float(binary_cross_entropy(confidence.clamp(max=1), is_right, costs))

    return min((replace(fitted, caution=caution) for caution in CAUTIONS), key=loss)
