"""A language model with its adapter, run by transformers. Any size, on a GPU or a CPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from engine.models.hardware import device, training_type


def load_language_model(base: Path, kind: torch.dtype) -> Any:
    two_sided = AutoConfig.from_pretrained(base).is_encoder_decoder
    family = AutoModelForSeq2SeqLM if two_sided else AutoModelForCausalLM
    return family.from_pretrained(base, dtype=kind)


def with_adapter(model: Any, adapter: Path) -> Any:
    return PeftModel.from_pretrained(model, str(adapter)).merge_and_unload().eval()


def prompt_tokens(tokenizer: Any, prompt: str, two_sided: bool) -> list[int]:
    return list(tokenizer(prompt if two_sided else f"{prompt}\n").input_ids)


class TorchWriter:
    def __init__(self, base: Path, adapter: Path) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(base)
        # Not float16, in which T5 overflows.
        self._model = with_adapter(load_language_model(base, training_type()), adapter).to(device())

    @torch.inference_mode()
    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        two_sided, end = self._model.config.is_encoder_decoder, self._tokenizer.eos_token_id
        answers = []
        for prompt in prompts:
            asked = torch.tensor(
                [prompt_tokens(self._tokenizer, prompt, two_sided)], device=device()
            )
            written = self._model.generate(
                input_ids=asked,
                attention_mask=torch.ones_like(asked),
                max_new_tokens=most_tokens,
                do_sample=False,
                eos_token_id=end,
                pad_token_id=end,
            )[0, 0 if two_sided else asked.shape[1] :]
            answers.append(str(self._tokenizer.decode(written, skip_special_tokens=True)).strip())
        return answers
