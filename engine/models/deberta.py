"""A DeBERTa-v3 classifier's forward pass, without the work that the first token does not need."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

FARTHEST = 512
LAYERS_A_STAGE = 4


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
        return self.above(self._embed(tokens), mask, 0)

    def below(self, tokens: Tensor, mask: Tensor | None, depth: int) -> Tensor:
        """The states, [batch, length, hidden], after the lowest `depth` layers."""
        return self._through(self._embed(tokens), mask, range(depth))

    def above(self, hidden: Tensor, mask: Tensor | None, depth: int) -> Tensor:
        """The network's output, from the states that `below` gives."""
        layers = range(depth, len(self.classifier.deberta.encoder.layer))
        pooled = self.classifier.pooler(self._through(hidden, mask, layers))
        return torch.cat([self.classifier.classifier(pooled), pooled], dim=1)

    def stages(self) -> list[nn.Module]:
        """Networks that give its output when they are run in turn, to be converted one by one."""
        *starts, last = range(0, len(self.classifier.deberta.encoder.layer), LAYERS_A_STAGE)
        steps: list[Callable[[Tensor], Tensor]] = [self._embed]
        for start in starts:
            layers = range(start, start + LAYERS_A_STAGE)
            steps.append(partial(self._through, mask=None, layers=layers))
        steps.append(partial(self.above, mask=None, depth=last))
        return [_Stage(self, step) for step in steps]

    def _embed(self, tokens: Tensor) -> Tensor:
        embeddings = self.classifier.deberta.embeddings
        hidden: Tensor = embeddings.LayerNorm(embeddings.word_embeddings(tokens))
        return hidden

    def _through(self, hidden: Tensor, mask: Tensor | None, layers: range) -> Tensor:
        body = self.classifier.deberta
        places = torch.arange(hidden.shape[1], device=hidden.device)
        distances = (places[:, None] - places[None, :]).clamp(-FARTHEST, FARTHEST)
        buckets = self.buckets[distances + FARTHEST]
        low, high = buckets[0, -1], buckets[-1, 0] + 1
        buckets = buckets - low
        padding = None if mask is None else (mask[:, None, None, :].to(hidden.dtype) - 1) * 1e4
        for number in layers:
            layer = body.encoder.layer[number]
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
        return hidden

    def _by_head(self, states: Tensor) -> Tensor:
        return states.reshape(states.shape[0], states.shape[1], self.heads, -1).transpose(1, 2)


class _Stage(nn.Module):
    """One step of a network. It holds the network, so that an export finds the step's weights."""

    def __init__(self, network: nn.Module, step: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.network, self.step = network, step

    def forward(self, states: Tensor) -> Tensor:
        return self.step(states)
