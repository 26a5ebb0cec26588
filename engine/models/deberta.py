"""A DeBERTa-v3 classifier's forward pass, without the work that the first token does not need."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

FARTHEST = 512


class PairNetwork(nn.Module):
    """Gives the stock model's logits and pooled first token, from the stock model's own layers.

    It scores only the relative positions that the batch can reach, where the stock pass scores
    all 512, and computes the last layer for the first token alone. It applies no dropout.
    Positions are relative, so a pair of any length is read whole.
    """

    buckets: Tensor
    frozen_positions: Tensor | None

    def __init__(self, classifier: Any) -> None:
        super().__init__()
        self.classifier = classifier.eval()
        config = classifier.config
        self.heads: int = config.num_attention_heads
        self.scale: float = (3 * config.hidden_size / self.heads) ** -0.5
        span = config.position_buckets
        buckets = make_log_bucket_position(torch.arange(-FARTHEST, FARTHEST + 1), span, FARTHEST)
        self.register_buffer("buckets", (buckets.long() + span).clamp(0, 2 * span - 1))
        self.register_buffer("frozen_positions", None)

    @torch.no_grad()
    def freeze(self) -> "PairNetwork":
        """Project the position table once. Only for weights that will not change again."""
        encoder = self.classifier.deberta.encoder
        table = encoder.get_rel_embedding()
        heads = [layer.attention.self for layer in encoder.layer]
        pairs = [torch.stack([head.query_proj(table), head.key_proj(table)]) for head in heads]
        self.frozen_positions = torch.stack(pairs)
        return self

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        """[batch, length] token ids → [batch, 3 + hidden]: the logits, then the pooled token."""
        body = self.classifier.deberta
        hidden = body.embeddings.LayerNorm(body.embeddings.word_embeddings(tokens))
        places = torch.arange(tokens.shape[1], device=tokens.device)
        distances = (places[:, None] - places[None, :]).clamp(-FARTHEST, FARTHEST)
        buckets = self.buckets[distances + FARTHEST]
        low, high = buckets[0, -1], buckets[-1, 0] + 1
        buckets = buckets - low
        padding = None if mask is None else (mask[:, None, None, :].to(hidden.dtype) - 1) * 1e4
        for number, layer in enumerate(body.encoder.layer):
            attention = layer.attention.self
            if self.frozen_positions is not None:
                asking, asked = (self.frozen_positions[number][side][low:high] for side in (0, 1))
            else:
                table = body.encoder.get_rel_embedding()[low:high]
                asking, asked = attention.query_proj(table), attention.key_proj(table)
            rows = hidden
            if number == len(body.encoder.layer) - 1:
                rows, buckets = hidden[:, :1], buckets[:1]
            query = self._by_head(attention.query_proj(rows) * self.scale)
            key = self._by_head(attention.key_proj(hidden))
            index = buckets.expand(query.shape[0], self.heads, -1, -1)
            to_position = query @ self._by_head(asked[None]).transpose(2, 3)
            from_position = self._by_head(asking[None] * self.scale) @ key.transpose(2, 3)
            scores = query @ key.transpose(2, 3)
            scores = scores + to_position.gather(3, index) + from_position.gather(2, index)
            if padding is not None:
                scores = scores + padding
            mixed = scores.softmax(-1) @ self._by_head(attention.value_proj(hidden))
            rows = layer.attention.output(mixed.transpose(1, 2).flatten(2), rows)
            hidden = layer.output(layer.intermediate(rows), rows)
        pooled = self.classifier.pooler(hidden)
        head = self.classifier.classifier
        return torch.cat([head(pooled), pooled], dim=1)

    def _by_head(self, states: Tensor) -> Tensor:
        return states.reshape(states.shape[0], states.shape[1], self.heads, -1).transpose(1, 2)
