"""Trains the decomposer's LoRA adapter, on an encoder-decoder or on a decoder-only model."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig
from torch import Tensor
from transformers import AutoTokenizer

from engine.models.hardware import device, training_type
from engine.models.language import load_language_model, prompt_tokens
from engine.progress import Report
from training.adapters import batches_by_length, mixed_precision, padded, with_trainable_adapter
from training.data.decomposition import Lesson
from training.loop import fit

EPOCHS = 2
BATCH_TOKENS = 900
IGNORED = -100

Row = tuple[list[int], list[int]]


def train_decomposer(
    base: Path,
    lessons: Sequence[Lesson],
    checkpoint: Path,
    report: Report,
    seed: int,
    adapter: Path | None = None,
) -> Any:
    """From a new adapter, or gently on from `adapter`."""
    chooser = random.Random(seed)
    torch.manual_seed(seed)
    tokenizer = AutoTokenizer.from_pretrained(base)
    model = load_language_model(base, training_type())
    two_sided = model.config.is_encoder_decoder
    rows: list[Row] = []
    for prompt, answer in lessons:
        asked = prompt_tokens(tokenizer, prompt, two_sided)
        said = [*tokenizer(answer, add_special_tokens=False).input_ids, tokenizer.eos_token_id]
        if two_sided and tokenizer.unk_token_id not in said:
            rows.append((asked, said))
        elif not two_sided:
            rows.append((asked + said, [IGNORED] * len(asked) + said))
    batches = [
        batch
        for _ in range(EPOCHS)
        for batch in batches_by_length(
            rows, lambda row: len(row[0] + row[1]), BATCH_TOKENS, chooser
        )
    ]
    lora = LoraConfig(r=16, lora_alpha=32, target_modules="all-linear")
    adapted = with_trainable_adapter(model, lora, adapter).to(device()).eval()

    def loss_of(batch: list[Row]) -> Tensor:
        with mixed_precision():
            loss: Tensor = adapted(
                input_ids=padded([asked for asked, _ in batch], tokenizer.eos_token_id),
                attention_mask=padded([[1] * len(asked) for asked, _ in batch], 0),
                labels=padded([said for _, said in batch], IGNORED),
                use_cache=False,
            ).loss
        return loss

    rate = 5e-5 if adapter else 1.2e-3 if two_sided else 3e-4
    fit(adapted, batches, loss_of, rate=rate, checkpoint=checkpoint, report=report, seed=seed)
    return adapted
