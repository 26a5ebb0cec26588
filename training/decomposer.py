"""Trains the decomposer's LoRA adapter, on an encoder-decoder or on a decoder-only model."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoTokenizer

from engine.domain.progress import Report
from engine.models.hardware import device, training_type
from engine.models.language_model import load_language_model, prompt_tokens
from training.adapters import batches_by_length, mixed_precision, padded, with_trainable_adapter
from training.data.decomposition import PromptAndAnswer
from training.loop import fit

EPOCHS = 2
BATCH_TOKENS = 900
IGNORED = -100

Row = tuple[list[int], list[int]]


def train_decomposer(
    base: Path,
    examples: Sequence[PromptAndAnswer],
    checkpoint: Path,
    report: Report,
    seed: int,
    adapter: Path | None = None,
) -> Any:
    """Trains a new adapter, or goes on from `adapter` at a lower rate. Returns the model."""
    chooser = random.Random(seed)
    torch.manual_seed(seed)
    tokenizer = AutoTokenizer.from_pretrained(base)
    model = load_language_model(base, training_type())
    is_seq2seq = model.config.is_encoder_decoder
    rows: list[Row] = []
    for prompt, answer in examples:
        tokens = prompt_tokens(tokenizer, prompt, is_seq2seq)
        target = [*tokenizer(answer, add_special_tokens=False).input_ids, tokenizer.eos_token_id]
        if is_seq2seq and tokenizer.unk_token_id not in target:
            rows.append((tokens, target))
        elif not is_seq2seq:
            rows.append((tokens + target, [IGNORED] * len(tokens) + target))
    batches = []
    for _ in range(EPOCHS):
        batches += batches_by_length(rows, lambda row: len(row[0] + row[1]), BATCH_TOKENS, chooser)
    adapted = with_trainable_adapter(model, adapter, target_modules="all-linear")
    adapted.to(device()).eval()

    def loss_of(batch: list[Row]) -> Tensor:
        with mixed_precision():
            loss: Tensor = adapted(
                input_ids=padded([tokens for tokens, _ in batch], tokenizer.eos_token_id),
                attention_mask=padded([[1] * len(tokens) for tokens, _ in batch], 0),
                labels=padded([target for _, target in batch], IGNORED),
                use_cache=False,
            ).loss
        return loss

    rate = 5e-5 if adapter else 1.2e-3 if is_seq2seq else 3e-4
    fit(adapted, batches, loss_of, rate=rate, checkpoint=checkpoint, report=report, seed=seed)
    return adapted
