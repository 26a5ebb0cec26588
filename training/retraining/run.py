"""Retraining from start to end: examples, tuning, the gate, and a new version."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

import torch

from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from engine.domain.result import Result, now
from engine.loading import Models
from engine.models.cache import features_of
from engine.reason.ensemble import PROJECTIONS, ReasonerEnsemble, load_ensemble, save_ensemble
from engine.reason.graph import Graph, build_graph
from engine.reason.packing import unpack
from storage.history.checks import Filter, History, Review
from storage.model_versions import ModelVersions, Version
from training.reasoners import FIXED, REHEARSED
from training.retraining.examples import TrainingExample, as_it_was_read, example_of, with_label
from training.retraining.gate import Test, desk_tests, fixed_tests
from training.retraining.tuning import STEPS, tuned
from training.variants import reading_only

LEAST_CORRECTIONS = 10
MOST_FLAGS, MOST_UNFLAGGED, GENERATED_TESTS = 5000, 400, 200
FOLDS = 2


@dataclass(frozen=True)
class Retraining:
    """One retraining. `models` are loaded only if some text must be read again."""

    history: History
    versions: ModelVersions
    models: Models
    report: Report

    def run(self, *, adapters: bool) -> Version:
        """Makes a new version, and switches to it if it passes the gate.

        The reasoners start from the first weights, so a withdrawn flag is forgotten.
        """
        flagged = self.history.search(Filter(review=Review.FLAGGED), MOST_FLAGS)
        corrected = [result for result in flagged if result.standing_verdict is not result.verdict]
        _require_enough(sum(bool(result.graph.edges) for result in corrected))
        with self.versions.drafting() as draft, _half_the_cores():
            active, base = self.versions.active(), self.versions.base.folder
            old, start = load_ensemble(active.folder), load_ensemble(base)
            weights = shutil.copytree(base, draft / "weights", copy_function=shutil.copyfile)
            if is_comparable := _same_projections(active.folder, base):
                for name in ("encoder", "decomposer"):
                    shutil.copytree(active.folder / name, weights / name, dirs_exist_ok=True)
            unflagged = self.history.passed_over(MOST_UNFLAGGED)
            examples = self._examples(flagged, unflagged, weights, start)
            rehearsed, fixed = (unpack((base / name).read_bytes()) for name in (REHEARSED, FIXED))
            old = old if is_comparable else start
            new, tests = self._tuned_and_tested(start, old, examples, rehearsed)
            if adapters and all(test.passed for test in tests):
                new, more = self._with_adapters(start, old, flagged, weights, rehearsed)
                tests += more
            tests += fixed_tests("the fixed set", fixed, old.decisions(fixed), new.decisions(fixed))
            save_ensemble(new, weights)
            self.report("Saving the new version", 1, 1)
            version = self.versions.keep(weights, _report(tests, len(flagged), active.name))
            has_passed = all(test.passed for test in tests)
            return self.versions.use(version.name) if has_passed else version

    def _examples(
        self,
        flagged: Sequence[Result],
        unflagged: Sequence[Result],
        weights: Path,
        teacher: ReasonerEnsemble,
    ) -> list[TrainingExample]:
        results = [*flagged, *unflagged]
        stored = self.history.graphs([result.check_id for result in results], features_of(weights))
        examples = [
            example_of(result, unpack(packed)[0], teacher, is_as_stored=True)
            for result in results
            if (packed := stored.get(result.check_id))
        ]
        stale = [result for result in flagged if result.check_id not in stored]
        stale = [result for result in stale if as_it_was_read(result)]
        graphs = self._read(list(filter(None, map(as_it_was_read, stale))), weights, teacher)
        for result, graph in zip(stale, graphs, strict=True):
            if graph:
                examples.append(example_of(result, graph, teacher, is_as_stored=False))
        _require_enough(sum(example.is_correction for example in examples))
        return examples

    def _read(
        self, claims: Sequence[Claim], weights: Path, ensemble: ReasonerEnsemble
    ) -> list[Graph | None]:
        if not claims:
            return []
        (writer, encoder), graphs = self.models.adapted(weights), list[Graph | None]()
        tables = self.models.table_verifier(weights, self.models.verifier(weights))
        checker = reading_only(
            writer, self.models.embedder(), encoder, tables, self.models.analyzer
        )
        for claim in claims:
            case = checker.check(claim).case
            graphs.append(build_graph(case, ensemble.projections) if case.edges else None)
            self.report("Reading the evidence again", len(graphs), len(claims))
        return graphs

    def _tuned_and_tested(
        self,
        start: ReasonerEnsemble,
        old: ReasonerEnsemble,
        examples: Sequence[TrainingExample],
        rehearsed: Sequence[Graph],
    ) -> tuple[ReasonerEnsemble, list[Test]]:
        steps = count(1)

        def step_done() -> None:
            self.report("Training the reasoners", next(steps), STEPS * (FOLDS + 1))

        dealt = sorted(examples, key=lambda item: (item.is_correction, bool(item.result.flag)))
        graphs = [example.graph for example in dealt]
        held_out = list(before := old.decisions(graphs))
        for fold in range(FOLDS):
            shown = [example for place, example in enumerate(dealt) if place % FOLDS != fold]
            trial = tuned(start, shown, rehearsed, step_done)
            held_out[fold::FOLDS] = trial.decisions(graphs[fold::FOLDS])
        tests = desk_tests(dealt, before, held_out)
        return tuned(start, examples, rehearsed, step_done), tests

    def _with_adapters(
        self,
        start: ReasonerEnsemble,
        old: ReasonerEnsemble,
        flagged: Sequence[Result],
        weights: Path,
        rehearsed: Sequence[Graph],
    ) -> tuple[ReasonerEnsemble, list[Test]]:
        """The fixed set has no text for a new encoder to read, so generated cases test that."""
        from training.retraining.adapters import TESTED_SEED, generated, tune_adapters

        examples = generated(GENERATED_TESTS, TESTED_SEED)

        def graphs(ensemble: ReasonerEnsemble) -> list[Graph]:
            read = self._read([example.claim for example in examples], weights, ensemble)
            pairs = zip(read, examples, strict=True)
            return [with_label(graph, example.label) for graph, example in pairs if graph]

        before = old.decisions(graphs(old))
        settings = self.models.settings.model_copy(update={"weights": weights})
        tune_adapters(flagged, settings, weights.parent, self.report)
        new = tuned(start, self._examples(flagged, [], weights, start), rehearsed, lambda: None)
        tested = graphs(new)
        return new, fixed_tests("generated cases", tested, before, new.decisions(tested), slack=2)


@contextmanager
def _half_the_cores() -> Iterator[None]:
    """Checks go on meanwhile, and PyTorch's threads stall each other when they must share."""
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, threads // 2))
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _same_projections(one: Path, other: Path) -> bool:
    """They differ after an upgrade has replaced the first weights."""
    name = f"{PROJECTIONS}.safetensors"
    return (one / name).read_bytes() == (other / name).read_bytes()


def _require_enough(corrections: int) -> None:
    if corrections < LEAST_CORRECTIONS:
        raise FactdeskError(
            f"Retraining needs {LEAST_CORRECTIONS} corrected checks that have evidence, and there "
            f"{'is' if corrections == 1 else 'are'} {corrections}: flag more wrong verdicts first."
        )


def _report(tests: Sequence[Test], flags: int, rival: str) -> dict[str, object]:
    failed = [test.name.partition(" (")[0].lower() for test in tests if not test.passed]
    outcome = f"did not pass the gate ({'; '.join(failed)})" if failed else "passed the gate"
    return {
        "summary": f"Trained on {flags} flags on {now():%Y-%m-%d}, and {outcome} against {rival}.",
        "passed": not failed,
        "tests": [asdict(test) for test in tests],
    }
