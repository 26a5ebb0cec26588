"""Retraining from start to end: the reviewed checks, tuning, the gate, and a new version."""

import random
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from engine.domain.checked import Checked
from engine.domain.claims import Claim
from engine.domain.documents import Passage
from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from engine.language.pairs import make_pair
from engine.language.premises import full_pair
from engine.loading import Models
from engine.models import hub
from engine.models.cache import verifier_adapter
from engine.models.hardware import checks_at_once
from engine.reason.ensemble import load_ensemble, save_ensemble
from engine.reason.network import nearness
from storage.model_versions import ModelVersions, Version
from training.data.document_sets import for_retraining
from training.retraining import gate
from training.retraining.report import report_of
from training.retraining.reviewed import ReviewedCheck, weight_of_a_correction
from training.retraining.splits import tune_decomposer
from training.retraining.targets import LabelledReading, rehearsed, taught_by
from training.retraining.tuning import ReadingModel, Tuning
from training.variants import NoQuestions

LEAST_CORRECTIONS, LEAST_REHEARSED = 10, 80
# Both models learn the same, so at the full rate the small one makes the two overshoot together.
RATE, SMALL_RATE = 6e-4, 5e-5
# The reasoners were calibrated on the first adapter's readings, and a tuned one is bolder.
CAUTION = 2.25


@dataclass(frozen=True)
class Retraining:
    """One retraining. Its `models` are its own, so that no check waits while it loads them."""

    reviewed: Sequence[ReviewedCheck]
    versions: ModelVersions
    models: Models
    report: Report

    def run(self, *, adapters: bool) -> Version:
        """Makes a new version, and switches to it if it passes the gate.

        It starts from the first weights, so a withdrawn flag is forgotten.
        """
        _require_enough(sum(check.is_correction for check in self.reviewed))
        with self.versions.drafting() as draft:
            base = self.versions.base
            claims = [check.claim for check in self.reviewed]
            first = self._check(base, claims, "Reading your checks again")
            weights = shutil.copytree(base.folder, draft / "weights", copy_function=shutil.copyfile)
            self._tune(weights, first, adapters=adapters)
            report = self._tested(Version("new", weights), first)
            self.report("Saving the new version", 1, 1)
            version = self.versions.keep(weights, report)
            return self.versions.use(version.name) if report["passed"] else version

    def _check(self, version: Version, claims: Sequence[Claim], task: str) -> list[Checked]:
        checker, done = self.models.checker(version.folder, version.name), list[Checked]()
        checker = replace(checker, decomposer=NoQuestions(*self.models.adapted(version.folder)))
        pool = ThreadPoolExecutor(checks_at_once())
        try:
            for checked in pool.map(checker.check, claims):
                done.append(checked)
                self.report(task, len(done), len(claims))
        finally:
            pool.shutdown(cancel_futures=True)
        return done

    def _tune(self, weights: Path, first: Sequence[Checked], *, adapters: bool) -> None:
        weight, taught = weight_of_a_correction(self.reviewed), list[LabelledReading]()
        for check, checked in zip(self.reviewed, first, strict=True):
            if not check.is_held_out:
                taught += taught_by(check, checked.case, weight if check.is_correction else 1)
        examples = for_retraining("rehearsed")
        random.Random(0).shuffle(examples)
        kept = [*map(rehearsed, examples[: max(LEAST_REHEARSED, len(taught) // 2)])]
        for folder, model in self._reading_models(adapters=adapters).items():
            Tuning(model, self.report).run(taught, kept, weights / folder)
        if adapters:
            confirmed = [check for check in self.reviewed if not check.is_correction]
            results = [check.result for check in confirmed if not check.is_held_out]
            tune_decomposer(results, self.models.settings, weights, self.report)
        _make_more_cautious(weights)

    def _reading_models(self, *, adapters: bool) -> dict[str, ReadingModel]:
        """The models to tune, by the folders of their adapters."""
        base, place = self.versions.base.folder, self.models.settings.models
        large, small = (hub.fetch(name, place, self.report) for name in (hub.VERIFIER, hub.ENCODER))
        verifier = ReadingModel(
            "large reading model", hub.VERIFIER.name, large, verifier_adapter(base), full_pair, RATE
        )
        encoder = ReadingModel(
            "reading model", hub.ENCODER.name, small, base / "encoder", _first_pass_pair, SMALL_RATE
        )
        return {"verifier": verifier} | ({"encoder": encoder} if adapters else {})

    def _tested(self, new: Version, first: Sequence[Checked]) -> dict[str, Any]:
        held_out, examples = [c for c in self.reviewed if c.is_held_out], for_retraining("gate")
        claims = [check.claim for check in held_out] + [example.claim for example in examples]
        labels = [check.label for check in held_out] + [example.label for example in examples]
        rival = self._rival()
        before = self._check(rival, claims, "Testing the model in use")
        after = self._check(new, claims, "Testing the new model")
        compared = [
            gate.Compared(label, old.result, checked.result)
            for label, old, checked in zip(labels, before, after, strict=True)
        ]
        weight = weight_of_a_correction(self.reviewed)
        desk = [
            item._replace(check_id=check.result.check_id, weight=weight**check.is_correction)
            for check, item in zip(held_out, compared, strict=False)
        ]
        fixed = compared[len(held_out) :]
        tests = [
            gate.enough_confirmed(self._confirmed_near_corrections(first)),
            gate.follow_from_the_evidence(
                [(check.label, check.result) for check in self.reviewed],
                [(item.label, item.new) for item in desk],
            ),
            *gate.desk_tests(desk),
            *gate.fixed_tests(fixed),
        ]
        return report_of(self.reviewed, tests, desk, fixed, rival.name)

    def _rival(self) -> Version:
        """The version in use, unless 0.1.0 made it: that one learned the held-out checks too."""
        active = self.versions.active()
        return self.versions.base if active.report and "held_out" not in active.report else active

    def _confirmed_near_corrections(self, first: Sequence[Checked]) -> int:
        project = load_ensemble(self.versions.base.folder).projections.topic
        topics = project(torch.tensor(np.stack([checked.case.topic for checked in first])))
        is_corrected = torch.tensor([check.is_correction for check in self.reviewed])
        is_held_out = torch.tensor([check.is_held_out for check in self.reviewed])
        near = nearness(topics[is_held_out & ~is_corrected], topics[is_corrected])
        return int(near.any(dim=1).sum())


def _first_pass_pair(statement: str, passages: Sequence[Passage]) -> tuple[str, str]:
    pair = make_pair(statement, passages)
    return pair.premise, pair.statement


def _make_more_cautious(weights: Path) -> None:
    ensemble = load_ensemble(weights)
    calibrations = {
        name: replace(fitted, caution=max(CAUTION, fitted.caution))
        for name, fitted in ensemble.calibrations.items()
    }
    save_ensemble(replace(ensemble, calibrations=calibrations), weights)


def _require_enough(corrections: int) -> None:
    if corrections < LEAST_CORRECTIONS:
        raise FactdeskError(
            f"Retraining needs {LEAST_CORRECTIONS} corrected checks that have evidence, and there "
            f"{'is' if corrections == 1 else 'are'} {corrections}: flag more wrong verdicts first."
        )
