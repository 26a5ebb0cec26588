"""Runs an encoder over token sequences: in 8 bits on a CPU, in half precision on a GPU."""

import logging
import os
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from tokenizers import Tokenizer

from engine.models.hardware import device
from engine.models.prepared import Workshop
from engine.ports import Matrix

Runner = Callable[[Sequence[Sequence[int]]], Matrix]

WORKERS = min(8, os.cpu_count() or 1)
GPU_BATCH = 64


def load_tokenizer(folder: Path, most_tokens: int | None = None) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is only text.
    if most_tokens:
        tokenizer.enable_truncation(most_tokens)
    return tokenizer


def load_runner(
    name: str, weights: Sequence[Path], build: Callable[[], torch.nn.Module], workshop: Workshop
) -> Runner:
    if device().type == "cuda":
        return TorchRunner(build().to(device(), torch.float16))
    return OnnxRunner(workshop.prepared(name, weights, partial(_quantise, build)) / "int8.onnx")


class OnnxRunner:
    """One sequence a core, unpadded, so that a result never depends on what ran beside it."""

    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._pool = ThreadPoolExecutor(WORKERS)

    def __call__(self, sequences: Sequence[Sequence[int]]) -> Matrix:
        longest_first = sorted(range(len(sequences)), key=lambda n: -len(sequences[n]))
        jobs = {n: self._pool.submit(self._run, sequences[n]) for n in longest_first}
        return np.stack([jobs[n].result() for n in range(len(sequences))])

    def _run(self, tokens: Sequence[int]) -> Matrix:
        inputs = {"tokens": np.array([tokens], dtype=np.int64)}
        return np.asarray(self._session.run(None, inputs)[0][0], dtype=np.float32)


class TorchRunner:
    def __init__(self, network: torch.nn.Module) -> None:
        self._network = network

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Sequence[int]]) -> Matrix:
        place = next(self._network.parameters()).device
        order = sorted(range(len(sequences)), key=lambda n: len(sequences[n]))
        outputs = []
        for start in range(0, len(order), GPU_BATCH):
            rows = [torch.tensor(sequences[n]) for n in order[start : start + GPU_BATCH]]
            tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
            tokens = tokens.to(place)
            outputs.append(self._network(tokens.clamp(min=0), tokens >= 0).float().cpu().numpy())
        return np.asarray(np.concatenate(outputs)[np.argsort(order)], dtype=np.float32)


def _quantise(build: Callable[[], torch.nn.Module], folder: Path) -> None:
    """In blocks, activations too. With one scale a tensor, DeBERTa's logits move by about 1."""
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer, logger

    logger.setLevel(logging.ERROR)
    network, exact = build(), folder / "float32.onnx"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.arange(100, 140)[None],),
            exact,
            input_names=["tokens"],
            dynamic_axes={"tokens": {1: "length"}},
            opset_version=20,
            dynamo=False,
        )
    width = next(network.parameters()).shape[-1]
    block = 128 if width % 256 else 256
    quantiser = MatMulNBitsQuantizer(
        str(exact), bits=8, block_size=block, is_symmetric=True, accuracy_level=4
    )
    quantiser.process()
    quantiser.model.save_model_to_file(str(folder / "int8.onnx"))
    exact.unlink()
