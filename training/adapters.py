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
    """Groups the items into batches of about `tokens` with little padding, in random order."""
    batches: list[list[Item]] = [[]]
    for item in sorted(chooser.sample(list(items), len(items)), key=length):
        if batches[-1] and (len(batches[-1]) + 1) * length(item) > tokens:
            batches.append([])
        batches[-1].append(item)
    chooser.shuffle(batches)
    return batches


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    """The rows as one tensor, with the shorter ones filled at the end."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=device())


def mixed_precision() -> torch.autocast:
    """A context that computes in bfloat16 where the device trains in that."""
    kind = training_type()
    return torch.autocast(device().type, torch.bfloat16, enabled=kind is torch.bfloat16)


def with_trainable_adapter(model: Any, earlier: Path | None, **where: Any) -> Any:
    """The model with the `earlier` adapter, or else with a new one on the modules in `where`."""
    if earlier:
        return PeftModel.from_pretrained(model, str(earlier), is_trainable=True)
    return get_peft_model(model, LoraConfig(r=16, lora_alpha=32, **where))


def save_adapter(model: Any, folder: Path, base: str) -> None:
    """Writes the adapter in peft's format at half precision, with its base model's name."""
    folder.mkdir(parents=True, exist_ok=True)
    config = model.peft_config["default"]
    config.base_model_name_or_path, config.inference_mode = base, True
    config.target_modules = sorted(config.target_modules)
    config.save_pretrained(folder)
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    halved = {name: value.half().cpu().contiguous() for name, value in weights.items()}
    save_file(halved, folder / "adapter_model.safetensors")
