"""The longer retraining: the LoRA adapters learn from the flags too."""

from collections.abc import Sequence
from pathlib import Path

from engine.models import hub
from engine.progress import Report
from engine.result import Result
from engine.settings import Settings
from engine.text.splits import ASK_PROMPT, SEPARATOR, SPLIT_PROMPT
from training.adapters import save_adapter
from training.data.decomposition import lessons
from training.data.examples import Example
from training.decomposer import train_decomposer
from training.encoder import Pass, train_encoder
from training.generate.invented import KINDS, invent
from training.generate.near_misses import NEAR_MISSES
from training.retraining.lessons import as_it_was_read

REHEARSED_A_FLAG, RATE = 4, 5e-5
REHEARSED_SEED, TESTED_SEED = 7001, 7002


def generated(count: int, seed: int) -> list[Example]:
    return invent(count, seed, KINDS | NEAR_MISSES)


def tune_adapters(
    flagged: Sequence[Result], settings: Settings, work: Path, report: Report
) -> None:
    """In place, in `settings.weights`. No public text ships, so generated cases are rehearsed."""
    examples = [
        Example("flags", claim, result.standing_verdict)
        for result in flagged
        if (claim := as_it_was_read(result))
    ]
    mix = 2 * examples + generated(REHEARSED_A_FLAG * len(examples), REHEARSED_SEED)
    base, adapter = hub.fetch(hub.ENCODER, settings.models, report), settings.weights / "encoder"
    model = train_encoder(base, [Pass("encoder", mix, RATE)], work, report, 0, adapter)
    save_adapter(model, adapter, hub.ENCODER.name)

    # A flag says nothing of how to split, but a confirmed check shows a split that worked.
    confirmed = [
        one for one in flagged if one.standing_verdict is one.verdict and one.graph.statements
    ]
    taught = [
        (SPLIT_PROMPT + whole, SEPARATOR.join(parts))
        for whole, *parts in (one.graph.statements for one in confirmed)
        if parts
    ]
    asked = [part for one in confirmed for part in one.parts if part.has_own_question]
    taught += [(ASK_PROMPT + part.statement, part.question) for part in asked]
    if taught and not (settings.decomposer_url or settings.decomposer_adapter):
        name, adapter = settings.decomposer_model, settings.weights / "decomposer"
        base = hub.fetch(hub.language_model(name), settings.models, report)
        mixed = taught + lessons([], REHEARSED_SEED, share=0.05)
        save_adapter(
            train_decomposer(base, mixed, work / "decomposer.pt", report, 0, adapter), adapter, name
        )
