"""Tunes the decomposer's adapter. A confirmed check shows a split that worked."""

from collections.abc import Sequence
from pathlib import Path

from engine.domain.progress import Report
from engine.domain.result import Result
from engine.domain.settings import Settings
from engine.language.splits import ASK_PROMPT, SEPARATOR, SPLIT_PROMPT
from engine.models import hub
from training.adapters import save_adapter
from training.data.decomposition import prompts_and_answers
from training.decomposer import train_decomposer

REHEARSED_SEED, REHEARSED_SHARE = 7001, 0.05


def tune_decomposer(
    confirmed: Sequence[Result], settings: Settings, weights: Path, report: Report
) -> None:
    """Tunes the adapter in `weights`, unless the settings name another decomposer."""
    splits = [result.graph.statements for result in confirmed if result.graph.statements]
    pairs = [(SPLIT_PROMPT + whole, SEPARATOR.join(parts)) for whole, *parts in splits if parts]
    asked = [part for result in confirmed for part in result.parts if part.has_own_question]
    pairs += [(ASK_PROMPT + part.statement, part.question) for part in asked]
    if pairs and not (settings.decomposer_url or settings.decomposer_adapter):
        name, adapter = settings.decomposer_model, weights / "decomposer"
        base = hub.fetch(hub.language_model(name), settings.models, report)
        pairs += prompts_and_answers([], REHEARSED_SEED, share=REHEARSED_SHARE)
        model = train_decomposer(base, pairs, weights.parent / "decomposer.pt", report, 0, adapter)
        save_adapter(model, adapter, name)
