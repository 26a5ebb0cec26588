"""The plain pipeline that speed is measured against: two stock models in float32, and no tuning."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from transformers import pipeline

from engine.domain.verdicts import Verdict
from engine.models.hub import ENCODER

RETRIEVER, READ, BATCH = "intfloat/e5-base-v2", 5, 32
VERDICT_OF = {
    "entailment": Verdict.SUPPORTED,
    "contradiction": Verdict.REFUTED,
    "neutral": Verdict.NOT_ENOUGH_EVIDENCE,
}


class PlainPipeline:
    """Finds the five sentences nearest to a claim. The least neutral one gives the verdict."""

    def __init__(self, sentences: Sequence[str], nli: str, kept: Path) -> None:
        self._retriever = pipeline("feature-extraction", RETRIEVER, dtype=torch.float32)
        self._reader = pipeline("text-classification", nli, dtype=torch.float32, top_k=None)
        # In order of length, a batch has little padding.
        self._sentences = sorted(sentences, key=len)
        if not kept.exists():
            started, texts = time.perf_counter(), [f"passage: {s}" for s in self._sentences]
            batches = [self._embed(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)]
            print(f"indexed them in {time.perf_counter() - started:.1f} s", file=sys.stderr)
            with kept.open("wb") as file:
                np.save(file, np.concatenate(batches))
        self._vectors = np.load(kept)

    def check(self, claim: str) -> tuple[Verdict, float]:
        """The verdict and its confidence."""
        nearest = np.argsort(self._vectors @ self._embed([f"query: {claim}"])[0])[-READ:]
        pairs = [{"text": self._sentences[place], "text_pair": claim} for place in nearest]
        read: Any = self._reader(pairs, batch_size=READ, truncation=True, max_length=512)
        readings = [{VERDICT_OF[one["label"]]: one["score"] for one in chances} for chances in read]
        plainest = min(readings, key=lambda reading: reading[Verdict.NOT_ENOUGH_EVIDENCE])
        return max(plainest.items(), key=lambda item: item[1])

    @torch.inference_mode()
    def _embed(self, texts: list[str]) -> np.ndarray:
        tokenizer = self._retriever.tokenizer
        assert tokenizer is not None
        tokens = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        states = self._retriever.model(**tokens).last_hidden_state
        sums = torch.einsum("btd,bt->bd", states, tokens.attention_mask.float())
        return np.asarray(sums / sums.norm(dim=1, keepdim=True))


def _rows(path: Path) -> list[dict[str, str]]:
    """The training package's reader would add its imports to this pipeline's cold start."""
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main(
    claims: Path, out: Path, corpus: Path, vectors: Path, nli: str = ENCODER.name, most: int = 0
) -> None:
    """Writes results as `factdesk batch` does. VECTORS keeps the corpus's index for later runs."""
    sentences = [
        f"{document['title']}. {sentence}" if document["title"] else sentence
        for document in _rows(corpus)
        for sentence in document.get("sentences") or [document["text"]]
    ]
    plain = PlainPipeline(sentences, nli, vectors)
    with out.open("w", encoding="utf-8") as results:
        for row in _rows(claims)[: most or None]:
            started = time.perf_counter()
            verdict, confidence = plain.check(row["claim"])
            result = {"id": row["id"], "verdict": verdict, "confidence": confidence}
            print(json.dumps(result | {"seconds": time.perf_counter() - started}), file=results)


if __name__ == "__main__":
    typer.run(main)
