"""A language model with its adapter, run by transformers. Any size, on a GPU or a CPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from engine.models.batching import batched_on_a_gpu
from engine.models.hardware import device

Request = tuple[str, int]
"""A prompt, and the most tokens to answer it with."""


def load_language_model(base: Path, kind: torch.dtype) -> Any:
    """An encoder-decoder or decoder-only model, whichever the folder holds."""
    two_sided = AutoConfig.from_pretrained(base).is_encoder_decoder
    family = AutoModelForSeq2SeqLM if two_sided else AutoModelForCausalLM
    # cuDNN's attention makes a plan for each new length, which takes longer than the answer.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return family.from_pretrained(base, dtype=kind)


def with_adapter(model: Any, adapter: Path) -> Any:
    """The model with a LoRA adapter merged into its weights."""
    return PeftModel.from_pretrained(model, str(adapter)).merge_and_unload().eval()


def prompt_tokens(tokenizer: Any, prompt: str, two_sided: bool) -> list[int]:
    """A prompt's token ids. A decoder-only model answers on the next line."""
    return list(tokenizer(prompt if two_sided else f"{prompt}\n").input_ids)


class TorchWriter:
    """A language model that transformers runs."""

    def __init__(self, base: Path, adapter: Path, kind: torch.dtype) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(base)
        self._model = with_adapter(load_language_model(base, kind), adapter).to(device())
        self._answer = batched_on_a_gpu(self._generate)

    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        """An answer to each prompt."""
        return self._answer([(prompt, most_tokens) for prompt in prompts])

    @torch.inference_mode()
    def _generate(self, requests: Sequence[Request]) -> list[str]:
        two_sided, end = self._model.config.is_encoder_decoder, self._tokenizer.eos_token_id
        rows = [
            torch.tensor(prompt_tokens(self._tokenizer, text, two_sided)) for text, _ in requests
        ]
        # On the left, because a decoder-only model goes on from its prompt's last token.
        asked = torch.nn.utils.rnn.pad_sequence(rows, True, -1, "left").to(device())
        unknown = self._tokenizer.unk_token_id
        written = self._model.generate(
            input_ids=asked.clamp(min=0),
            attention_mask=(asked >= 0).long(),
            max_new_tokens=max(most for _, most in requests),
            do_sample=False,
            eos_token_id=end,
            pad_token_id=end,
            suppress_tokens=None if unknown in (None, end) else [unknown],
        )[:, 1 if two_sided else asked.shape[1] :]
        return [
            str(self._tokenizer.decode(row[:most], skip_special_tokens=True)).strip()
            for row, (_, most) in zip(written.tolist(), requests, strict=True)
        ]
