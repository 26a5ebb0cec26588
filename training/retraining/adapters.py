"""The longer retraining: the LoRA adapters learn from the flags too."""

import random
from collections.abc import Sequence
from pathlib import Path

from engine.domain.progress import Report
from engine.domain.result import Result
from engine.domain.settings import Settings
from engine.language.splits import ASK_PROMPT, SEPARATOR, SPLIT_PROMPT
from engine.models import hub
from training.adapters import save_adapter
from training.data.decomposition import prompts_and_answers
from training.data.examples import Example
from training.data.pairs import first_pass_pairs
from training.decomposer import train_decomposer
from training.encoder import Pass, train_encoder
from training.generate.invented import KINDS, invent
from training.generate.near_misses import NEAR_MISSES
from training.retraining.examples import as_it_was_read

REHEARSED_A_FLAG, RATE = 4, 5e-5
REHEARSED_SEED, TESTED_SEED = 7001, 7002


def generated(count: int, seed: int) -> list[Example]:
    """Invented cases of every kind."""
    return invent(count, seed, KINDS | NEAR_MISSES)


def tune_adapters(
    flagged: Sequence[Result], settings: Settings, work: Path, report: Report
) -> None:
    """Tunes the adapters in `settings.weights` on the flags, in place.

    No public text ships, so generated cases are rehearsed.
    """
    examples = [
        Example("flags", claim, result.standing_verdict)
        for result in flagged
        if (claim := as_it_was_read(result))
    ]
    mix = 2 * examples + generated(REHEARSED_A_FLAG * len(examples), REHEARSED_SEED)
    base, adapter = hub.fetch(hub.ENCODER, settings.models, report), settings.weights / "encoder"
    model = train_encoder(
        base,
        [Pass("encoder", first_pass_pairs(mix, random.Random(0)), RATE)],
        work,
        report,
        0,
        adapter,
    )
    save_adapter(model, adapter, hub.ENCODER.name)

    # A flag says nothing of how to split, but a confirmed check shows a split that worked.
    agreed = [result for result in flagged if result.standing_verdict is result.verdict]
    confirmed = [result for result in agreed if result.graph.statements]
    splits = [result.graph.statements for result in confirmed]
    pairs = [(SPLIT_PROMPT + whole, SEPARATOR.join(parts)) for whole, *parts in splits if parts]
    asked = [part for result in confirmed for part in result.parts if part.has_own_question]
    pairs += [(ASK_PROMPT + part.statement, part.question) for part in asked]
    if pairs and not (settings.decomposer_url or settings.decomposer_adapter):
        name, adapter = settings.decomposer_model, settings.weights / "decomposer"
        base = hub.fetch(hub.language_model(name), settings.models, report)
        pairs += prompts_and_answers([], REHEARSED_SEED, share=0.05)
        model = train_decomposer(base, pairs, work / "decomposer.pt", report, 0, adapter)
        save_adapter(model, adapter, name)
