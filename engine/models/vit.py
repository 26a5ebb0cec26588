"""CLIP's ViT vectors for pictures, and its vectors for the words that describe them."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from torch import Tensor, nn

from engine.domain.vectors import Matrix
from engine.models.cache import ConvertedModelCache
from engine.models.runners import SAMPLE_TEXT, load_runner, load_tokenizer

SIDE = 224
# More than a scene's description has. A longer claim only searches for pictures, by its opening.
TOKENS = 40
# How much likelier, in logarithms, a name is with its capital than without.
NAME_MARGIN = 1.5


class PictureTower(nn.Module):
    """CLIP's network for pictures."""

    def __init__(self, base: Path) -> None:
        import timm

        super().__init__()
        weights = {"file": str(base / "open_clip_model.safetensors")}
        self.body = timm.create_model(
            "vit_base_patch32_clip_quickgelu_224.openai",
            pretrained=True,
            pretrained_cfg_overlay=weights,
        )
        self.eval()

    def forward(self, pixels: Tensor, mask: Tensor | None = None) -> Tensor:
        """[batch, 3, SIDE, SIDE] → unit vectors."""
        return nn.functional.normalize(self.body(pixels).float())


class TextTower(nn.Module):
    """CLIP's network for texts."""

    def __init__(self, base: Path) -> None:
        import open_clip

        super().__init__()
        self.body = open_clip.create_model(f"local-dir:{base}")
        del self.body.visual
        # Attention looks only backwards, so the positions after the text change nothing.
        self.body.positional_embedding = nn.Parameter(self.body.positional_embedding[:TOKENS])
        self.body.attn_mask = self.body.attn_mask[:TOKENS, :TOKENS]
        self.eval()

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        """[batch, TOKENS] token ids → unit vectors."""
        return nn.functional.normalize(self.body.encode_text(tokens).float())


class Vit:
    """CLIP, which puts pictures and texts in one space."""

    def __init__(self, base: Path, cased_words: Path, model_cache: ConvertedModelCache) -> None:
        """`cased_words` is a model whose tokenizer knows how often each word has a capital."""
        levels = json.loads((base / "open_clip_config.json").read_bytes())["preprocess_cfg"]
        self._mean, self._spread = (np.array(levels[key], np.float32) for key in ("mean", "std"))
        self._tokenizer = load_tokenizer(base, most_tokens=TOKENS)
        pixels = self._pixels(Image.effect_mandelbrot((SIDE, SIDE), (-2, -1, 1, 1), 50))
        tokens = self._tokenizer.encode(SAMPLE_TEXT).ids
        self._see = load_runner(
            "picture model", [base], partial(PictureTower, base), model_cache, pixels
        )
        self._read = load_runner(
            "caption model", [base], partial(TextTower, base), model_cache, tokens
        )
        self.folder = base
        self._vector = lru_cache(20_000)(self._embed_one)
        vocabulary = json.loads((cased_words / "tokenizer.json").read_bytes())["model"]["vocab"]
        self._likelihood = {piece[1:]: score for piece, score in vocabulary if piece[0] == "▁"}

    def see(self, image: Image.Image) -> Matrix:
        """A picture's unit vector."""
        return np.asarray(self._see([self._pixels(image)])[0])

    def embed(self, texts: Sequence[str]) -> Matrix:
        """A unit vector for each text."""
        return np.stack([self._vector(text) for text in texts])

    def is_name(self, word: str) -> bool:
        """Whether a word is a name, even without its capital. An unknown word with one is."""
        if not word.isalpha() or len(word) == 1:
            return False
        plain, titled = (self._likelihood.get(form) for form in (word.lower(), word.title()))
        if plain is None:
            return titled is not None or not word.islower()
        return titled is not None and titled - plain > NAME_MARGIN

    def _pixels(self, image: Image.Image) -> Matrix:
        square = np.asarray(ImageOps.fit(image.convert("RGB"), (SIDE, SIDE)), np.float32) / 255
        return np.ascontiguousarray(((square - self._mean) / self._spread).transpose(2, 0, 1))

    def _embed_one(self, text: str) -> Matrix:
        tokens = self._tokenizer.encode(text).ids
        return np.asarray(self._read([np.array(tokens + [0] * (TOKENS - len(tokens)))])[0])
