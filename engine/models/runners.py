"""Runs an encoder over its inputs: in 8 bits on a CPU, in half precision on a GPU."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from numpy.typing import ArrayLike
from tokenizers import Tokenizer

from engine.domain.vectors import Matrix
from engine.models.batching import batched_on_a_gpu
from engine.models.cache import ConvertedModelCache
from engine.models.hardware import WORKERS, device, has_gpu
from engine.models.quantise import quantisation_scheme, quantise

Runner = Callable[[Sequence[ArrayLike]], Matrix]

BATCH_TOKENS = 16_000
# Ordinary text, from which the size of each channel is taken when a model is converted.
SAMPLE_TEXT = (
    "Council minutes, 12 March 2024. The board did not approve the $3.5 million plan, which would "
    "have raised fares by 12% (from 2,400 to 2,688). Dr. Amara Lindqvist said that the study of "
    "patients in Lyon found no link; critics disagree. Was the bridge closed? It opened in 1911."
)


def load_tokenizer(folder: Path, most_tokens: int | None = None) -> Tokenizer:
    """A model's tokenizer, which does not pad, and cuts only at `most_tokens`."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is only text.
    if most_tokens:
        tokenizer.enable_truncation(most_tokens)
    return tokenizer


def load_runner(
    name: str,
    weights: Sequence[Path],
    build: Callable[[], torch.nn.Module],
    model_cache: ConvertedModelCache,
    example: ArrayLike,
) -> Runner:
    """The fastest way to run a network on this computer. `example` is a typical input."""
    if has_gpu() or model_cache.full_precision:
        kind = torch.float32 if model_cache.full_precision else torch.float16
        return TorchRunner(build().to(device(), kind))
    convert = partial(quantise, build, torch.tensor(example))
    return OnnxRunner(model_cache.prepared(name, weights, convert, quantisation_scheme()))


class OnnxRunner:
    """Runs one input a core, unpadded, so that no result depends on what ran beside it."""

    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every length that it meets.
        # On a CPU that fused step is several times slower than the two that it replaces.
        skipped = ["SkipLayerNormFusion"]
        self._stages = [
            onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"], disabled_optimizers=skipped
            )
            for path in sorted(folder.glob("*.onnx"))
        ]
        self._pool = ThreadPoolExecutor(WORKERS)

    def __call__(self, inputs: Sequence[ArrayLike]) -> Matrix:
        """The network's output for each input."""
        arrays = [np.asarray(row)[None] for row in inputs]
        longest_first = sorted(range(len(arrays)), key=lambda n: -arrays[n].size)
        jobs = {n: self._pool.submit(self._run, arrays[n]) for n in longest_first}
        return np.stack([jobs[n].result()[0] for n in range(len(arrays))])

    def _run(self, states: Matrix) -> Matrix:
        for stage in self._stages:
            states = stage.run(None, {"input": states})[0]
        return states


class TorchRunner:
    """Runs inputs in padded batches, on a GPU or in full precision."""

    def __init__(self, network: torch.nn.Module) -> None:
        self._network = network
        self._rows = batched_on_a_gpu(self._run)

    def __call__(self, inputs: Sequence[ArrayLike]) -> Matrix:
        """The network's output for each input."""
        return np.stack(self._rows(inputs))

    @torch.inference_mode()
    def _run(self, inputs: Sequence[ArrayLike]) -> list[Matrix]:
        """Longest first, in batches of like length."""
        weight, tensors = next(self._network.parameters()), [torch.tensor(row) for row in inputs]
        order = sorted(range(len(tensors)), key=lambda n: -len(tensors[n]))
        outputs, waiting = [], [tensors[n] for n in order]
        while waiting:
            count = max(1, BATCH_TOKENS // waiting[0].shape[-1])
            rows, waiting = waiting[:count], waiting[count:]
            batch = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
            batch = batch.to(weight.device)
            if batch.is_floating_point():
                outputs.append(self._network(batch.to(weight.dtype)))
            else:
                outputs.append(self._network(batch.clamp(min=0), batch >= 0))
        return list(torch.cat(outputs).float().cpu().numpy()[np.argsort(order)])
