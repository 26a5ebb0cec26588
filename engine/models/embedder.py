"""E5 vectors for queries and passages."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from engine.domain.vectors import Matrix
from engine.models.cache import ConvertedModelCache
from engine.models.runners import SAMPLE_TEXT, load_runner, load_tokenizer


class MeanPooled(nn.Module):
    """E5's network: the mean of its token states, as a unit vector."""

    def __init__(self, base: Path) -> None:
        from transformers import AutoModel

        super().__init__()
        self.body = AutoModel.from_pretrained(
            base, dtype=torch.float32, attn_implementation="eager"
        )
        self.eval()

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        """[batch, length] token ids → [batch, width]."""
        states = self.body(input_ids=tokens, attention_mask=mask).last_hidden_state
        states = states if mask is None else states * mask[..., None]
        return nn.functional.normalize(states.float().sum(1))


class E5Embedder:
    """The search model."""

    def __init__(self, base: Path, model_cache: ConvertedModelCache) -> None:
        self._tokenizer = load_tokenizer(base, most_tokens=512)
        example = self._tokenizer.encode(f"passage: {SAMPLE_TEXT}").ids
        self._run = load_runner(
            "search model", [base], partial(MeanPooled, base), model_cache, example
        )

    def embed(self, texts: Sequence[str]) -> Matrix:
        """Unit vectors. Each text starts with "query: " or "passage: "."""
        return self._run([self._tokenizer.encode(text).ids for text in texts])
