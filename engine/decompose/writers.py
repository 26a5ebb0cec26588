"""The language model behind the decomposer: in 8 bits, or through transformers."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from engine.decompose.t5 import QuantisedWriter, convert
from engine.domain.protocols import Writer
from engine.models.cache import ConvertedModelCache
from engine.models.hardware import has_gpu, training_type
from engine.models.runners import load_tokenizer


def load_writer(base: Path, adapter: Path, model_cache: ConvertedModelCache) -> Writer:
    """The language model with its adapter, in the form that is fastest on this computer."""
    is_t5 = json.loads((base / "config.json").read_bytes())["model_type"] == "t5"
    if is_t5 and not (has_gpu() or model_cache.full_precision):
        folder = model_cache.prepared(
            "claim splitter", [base, adapter], partial(convert, base, adapter)
        )
        return WithStandIns(QuantisedWriter(base, folder), base)
    from engine.models.language_model import TorchWriter

    # Not float16, in which T5 overflows.
    writer = TorchWriter(
        base, adapter, torch.float32 if model_cache.full_precision else training_type()
    )
    return WithStandIns(writer, base) if is_t5 else writer


class WithStandIns:
    """Swaps each word with a letter that T5's vocabulary lacks for a placeholder, and back."""

    def __init__(self, writer: Writer, base: Path) -> None:
        self._writer, self._tokenizer = writer, load_tokenizer(base)

    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        """An answer to each prompt, with the real words in it."""
        unknown = {word for word in " ".join(prompts).split() if self._is_unknown(word)}
        stand_ins = {word.strip(".,;:"): f"Zed{n:02}" for n, word in enumerate(sorted(unknown))}
        for word in sorted(stand_ins, key=len, reverse=True):
            prompts = [prompt.replace(word, stand_ins[word]) for prompt in prompts]
        answers = self._writer.write(prompts, most_tokens)
        for word, stand_in in stand_ins.items():
            answers = [answer.replace(stand_in, word) for answer in answers]
        return answers

    def _is_unknown(self, word: str) -> bool:
        return self._tokenizer.token_to_id("<unk>") in self._tokenizer.encode(word).ids
