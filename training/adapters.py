"""What the training of the two LoRA adapters shares."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from torch import Tensor

from engine.models.hardware import device, training_type

Item = TypeVar("Item")


def batches_by_length(
    items: Sequence[Item], length: Callable[[Item], int], tokens: int, chooser: random.Random
) -> list[list[Item]]:
    """Batches of about `tokens` tokens with little padding, in random order."""
    batches: list[list[Item]] = [[]]
    for item in sorted(chooser.sample(list(items), len(items)), key=length):
        if batches[-1] and (len(batches[-1]) + 1) * length(item) > tokens:
            batches.append([])
        batches[-1].append(item)
    chooser.shuffle(batches)
    return batches


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=device())


def mixed_precision() -> torch.autocast:
    kind = training_type()
    return torch.autocast(device().type, torch.bfloat16, enabled=kind is torch.bfloat16)


def with_trainable_adapter(model: Any, new: LoraConfig, earlier: Path | None) -> Any:
    if earlier:
        return PeftModel.from_pretrained(model, str(earlier), is_trainable=True)
    return get_peft_model(model, new)


def save_adapter(model: Any, folder: Path, base: str) -> None:
    """In peft's format, at half precision, naming the base model and not its place on disk."""
    folder.mkdir(parents=True, exist_ok=True)
    config = model.peft_config["default"]
    config.base_model_name_or_path, config.inference_mode = base, True
    config.target_modules = sorted(config.target_modules)
    config.save_pretrained(folder)
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    halved = {name: value.half().cpu().contiguous() for name, value in weights.items()}
    save_file(halved, folder / "adapter_model.safetensors")
