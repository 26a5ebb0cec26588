"""Retraining from start to end: lessons, tuning, the gate, and a new version."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path

import torch
from torch import Tensor

from engine.errors import FactdeskError
from engine.models.prepared import features_of
from engine.progress import Report
from engine.reasoning.features import Graph, build_graph
from engine.reasoning.packing import unpack
from engine.reasoning.panel import Panel, load_panel, save_panel
from engine.research import Researcher
from engine.result import Result, now
from engine.settings import Settings
from engine.types import VERDICTS, Claim
from storage.history.checks import Filter, History, Review
from storage.versions import Version, Versions
from training.reasoners import FIXED, REHEARSED
from training.retraining.gate import Test, chances_for, desk_tests, fixed_tests
from training.retraining.lessons import Lesson, as_it_was_read, lesson_of
from training.retraining.tuning import STEPS, tuned

LEAST_CORRECTIONS = 10
MOST_FLAGS, MOST_UNFLAGGED, GENERATED_TESTS = 5000, 400, 200
FOLDS = 2


@dataclass(frozen=True)
class Retraining:
    """`load` gives the models of a folder of weights. It is called only if text must be read."""

    history: History
    versions: Versions
    settings: Settings
    load: Callable[[Path], Researcher]
    report: Report

    def run(self, *, adapters: bool) -> Version:
        """The reasoners start from the first weights, so a withdrawn flag is forgotten."""
        flagged = self.history.search(Filter(review=Review.FLAGGED), MOST_FLAGS)
        _require_enough(
            sum(
                one.standing_verdict is not one.verdict and bool(one.graph.edges) for one in flagged
            )
        )
        with self.versions.drafting() as draft, _half_the_cores():
            active, base = self.versions.active(), self.versions.base.folder
            old, start = load_panel(active.folder), load_panel(base)
            weights = shutil.copytree(base, draft / "weights", copy_function=shutil.copyfile)
            if is_comparable := _same_summaries(active.folder, base):
                for name in ("encoder", "decomposer"):
                    shutil.copytree(active.folder / name, weights / name, dirs_exist_ok=True)
            unflagged = self.history.passed_over(MOST_UNFLAGGED)
            lessons = self._lessons(flagged, unflagged, weights, start)
            rehearsed, fixed = (unpack((base / name).read_bytes()) for name in (REHEARSED, FIXED))
            old = old if is_comparable else start
            new, tests = self._tuned_and_tested(start, old, lessons, rehearsed)
            if adapters and all(test.passed for test in tests):
                new, more = self._with_adapters(start, old, flagged, weights, rehearsed)
                tests += more
            labels, shares = (
                torch.cat([one.claim_y for one in fixed]),
                torch.cat([one.weight for one in fixed]),
            )
            before, after = (chances_for(panel, fixed) for panel in (old, new))
            tests += fixed_tests("the fixed set", labels.argmax(1), shares, before, after)
            save_panel(new, weights)
            self.report("Saving the new version", 1, 1)
            version = self.versions.keep(weights, _report(tests, len(flagged), active.name))
            return self.versions.use(version.name) if all(one.passed for one in tests) else version

    def _lessons(
        self, flagged: Sequence[Result], unflagged: Sequence[Result], weights: Path, teacher: Panel
    ) -> list[Lesson]:
        results = [*flagged, *unflagged]
        stored = self.history.graphs([one.check_id for one in results], features_of(weights))
        lessons = [
            lesson_of(one, unpack(packed)[0], teacher, has_own_edges=True)
            for one in results
            if (packed := stored.get(one.check_id))
        ]
        stale = [one for one in flagged if one.check_id not in stored and as_it_was_read(one)]
        graphs = self._read(list(filter(None, map(as_it_was_read, stale))), weights, teacher)
        for result, graph in zip(stale, graphs, strict=True):
            if graph:
                lessons.append(lesson_of(result, graph, teacher, has_own_edges=False))
        _require_enough(sum(one.is_correction for one in lessons))
        return lessons

    def _read(self, claims: Sequence[Claim], weights: Path, panel: Panel) -> list[Graph | None]:
        if not claims:
            return []
        researcher, graphs = self.load(weights), list[Graph | None]()
        researcher = replace(researcher, method=replace(researcher.method, ask=False))
        for claim in claims:
            case = researcher.research(claim, None).case
            graphs.append(build_graph(case, panel.summaries) if case.readings else None)
            self.report("Reading the evidence again", len(graphs), len(claims))
        return graphs

    def _tuned_and_tested(
        self, start: Panel, old: Panel, lessons: Sequence[Lesson], rehearsed: Sequence[Graph]
    ) -> tuple[Panel, list[Test]]:
        steps = count(1)

        def step_done() -> None:
            self.report("Training the reasoners", next(steps), STEPS * (FOLDS + 1))

        dealt = sorted(lessons, key=lambda one: (one.is_correction, bool(one.result.flag)))
        held_out = torch.zeros(len(dealt), len(VERDICTS))
        for fold in range(FOLDS):
            shown = [one for place, one in enumerate(dealt) if place % FOLDS != fold]
            trial = tuned(start, shown, rehearsed, step_done)
            held_out[fold::FOLDS] = chances_for(trial, [one.graph for one in dealt[fold::FOLDS]])
        tests = desk_tests(dealt, chances_for(old, [one.graph for one in dealt]), held_out)
        return tuned(start, lessons, rehearsed, step_done), tests

    def _with_adapters(
        self,
        start: Panel,
        old: Panel,
        flagged: Sequence[Result],
        weights: Path,
        rehearsed: Sequence[Graph],
    ) -> tuple[Panel, list[Test]]:
        """The fixed set has no text for a new encoder to read, so generated cases test that."""
        from training.retraining.adapters import TESTED_SEED, generated, tune_adapters

        examples = generated(GENERATED_TESTS, TESTED_SEED)

        def chances(panel: Panel) -> Tensor:
            graphs = self._read([one.claim for one in examples], weights, panel)
            return chances_for(panel, [graph for graph in graphs if graph])

        before = chances(old)
        settings = self.settings.model_copy(update={"weights": weights})
        tune_adapters(flagged, settings, weights.parent, self.report)
        new = tuned(start, self._lessons(flagged, [], weights, start), rehearsed, lambda: None)
        labels = torch.tensor([VERDICTS.index(one.label) for one in examples])
        return new, fixed_tests(
            "generated cases", labels, torch.ones(len(labels)), before, chances(new), slack=2
        )


@contextmanager
def _half_the_cores() -> Iterator[None]:
    """Checks go on meanwhile, and PyTorch's threads stall each other when they must share."""
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, threads // 2))
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _same_summaries(one: Path, other: Path) -> bool:
    """They differ after an upgrade has replaced the first weights."""
    name = "summaries.safetensors"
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
