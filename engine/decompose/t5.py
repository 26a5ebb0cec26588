"""A T5 model in 8 bits, choosing among the few tokens that an answer can need."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch

from engine.language.splits import ONE_PART, SEPARATOR
from engine.language.words import stem, words
from engine.models.hardware import WORKERS
from engine.models.runners import load_tokenizer

# The vocabulary starts with the commonest tokens. Scoring all of it is half of the work.
COMMON_TOKENS = 4000
ASKING = f"What When Where Who Whom Whose Which Why How percentage{SEPARATOR}{ONE_PART}"


class QuantisedWriter:
    """The decomposer's T5, run by CTranslate2 on a CPU."""

    def __init__(self, base: Path, folder: Path) -> None:
        import ctranslate2

        self._tokenizer = load_tokenizer(base)
        self._model = ctranslate2.Translator(
            str(folder / "int8"), inter_threads=WORKERS, intra_threads=1
        )

    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        """An answer to each prompt."""
        results = self._model.translate_batch(
            [self._tokenizer.encode(prompt).tokens for prompt in prompts],
            beam_size=1,
            max_batch_size=1,
            max_decoding_length=most_tokens,
            disable_unk=True,
            use_vmap=True,
        )
        return ["".join(result.hypotheses[0]).replace("▁", " ").strip() for result in results]


def convert(base: Path, adapter: Path, folder: Path) -> None:
    """Writes the T5 with its adapter into the folder, in 8 bits."""
    from ctranslate2.converters import TransformersConverter

    from engine.models.language_model import load_language_model, with_adapter

    class Merged(TransformersConverter):  # type: ignore[misc]
        def load_model(self, *args: object, **options: object) -> object:
            return with_adapter(load_language_model(base, torch.float32), adapter)

    Merged(str(base)).convert(str(folder / "int8"), quantization="int8")
    (folder / "int8" / "vmap.txt").write_bytes(_vocabulary_map(base).encode())


def _vocabulary_map(base: Path) -> str:
    """A token of the prompt allows each form of its word. The first line is always allowed."""
    tokenizer = load_tokenizer(base)
    numbers = tokenizer.get_vocab()
    tokens = sorted(numbers, key=numbers.__getitem__)
    forms = defaultdict[str, list[str]](list)
    for token in tokens:
        forms["".join(map(stem, words(token))) or token].append(token)
    letters = [token for token in tokens if len(token.lstrip("▁")) < 2]
    always = [*tokens[:COMMON_TOKENS], *letters, *tokenizer.encode(ASKING).tokens]
    allowed = {"": always} | {
        token: same_word for same_word in forms.values() for token in same_word
    }
    return "".join(f"{token}\t{' '.join(same_word)}\n" for token, same_word in allowed.items())
