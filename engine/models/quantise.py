"""Converts a network to 8 bits, in the way that suits this processor."""

import gc
import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, runtime_checkable

import torch
from torch import Tensor, nn

from engine.models.hardware import has_vnni, is_x86


@runtime_checkable
class Staged(Protocol):
    """A network that can be converted a few layers at a time."""

    def stages(self) -> list[nn.Module]:
        """Networks that give its output when they are run in turn."""


class Balanced(nn.Module):
    """A linear layer that gives the same result from inputs that one scale can quantise.

    A few channels and a few tokens are far larger than the rest. Part of a channel's size moves
    into the weights, and where the layer narrows, each token is brought to one size.
    """

    def __init__(self, layer: nn.Linear, channel_peaks: Tensor) -> None:
        super().__init__()
        self.narrows = layer.in_features > layer.out_features
        scale = channel_peaks.clamp(min=float(channel_peaks.median())).sqrt()
        scale = torch.ones_like(scale) if self.narrows else scale
        self.shrink = nn.Parameter(1 / scale)
        self.weight, self.bias = nn.Parameter(layer.weight * scale), layer.bias

    def forward(self, states: Tensor) -> Tensor:
        """What the layer that it replaces would give."""
        if not self.narrows:
            return nn.functional.linear(states * self.shrink, self.weight, self.bias)
        peak = states.amax(-1, keepdim=True).clamp(min=0.2)  # These inputs come from a GELU.
        return (states * (1 / peak)) @ self.weight.T * peak + self.bias


def quantisation_scheme() -> str:
    """One scale for a whole tensor on x86, where that is faster, and elsewhere one a block.

    Without VNNI, signed weights can overflow, and unsigned ones of the same values cannot.
    """
    if not is_x86():
        return "blocks"
    return "whole" if has_vnni() else "whole, unsigned"


def quantise(build: Callable[[], nn.Module], example: Tensor, folder: Path) -> None:
    """Writes a network into the folder as 8-bit ONNX files, which are run in the order of names.

    An export needs six times the size of its weights, so a large network offers `stages`.
    """
    scheme, network, states = quantisation_scheme(), build(), example[None]
    if scheme != "blocks":
        _balance(network, states)
    stages = network.stages() if isinstance(network, Staged) else [network]
    for number, stage in enumerate(stages):
        exact = folder / "float32.onnx"
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                stage.eval(),
                (states,),
                exact,
                input_names=["input"],
                dynamic_axes={"input": {1: "length"}} if example.dim() == 1 else None,
                opset_version=20,
                dynamo=False,
            )
        width = next(network.parameters()).shape[-1]
        _to_eight_bits(exact, folder / f"{number:02}.onnx", scheme, width)
        exact.unlink()
        with torch.no_grad():
            states = stage(states)
        gc.collect()  # The export's copies of the weights are held in cycles.


def _to_eight_bits(exact: Path, small: Path, scheme: str, width: int) -> None:
    """The weights go in a file that is mapped and not read: most are of words that are not met."""
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer, logger

    logger.setLevel(logging.ERROR)
    if scheme != "blocks":
        quantize_dynamic(
            exact,
            small,
            ["MatMul"],
            per_channel=True,
            weight_type=QuantType.QInt8 if scheme == "whole" else QuantType.QUInt8,
            use_external_data_format=True,
            extra_options={"WeightSymmetric": True},
        )
    else:
        block = 128 if width % 256 else 256
        quantiser = MatMulNBitsQuantizer(
            str(exact), bits=8, block_size=block, is_symmetric=True, accuracy_level=4
        )
        quantiser.process()
        quantiser.model.save_model_to_file(str(small), use_external_data_format=True)


@torch.no_grad()
def _balance(network: nn.Module, example: Tensor) -> None:
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        if inputs[0].dim() == 3 and inputs[0].shape[1] > 1:
            peaks[layer] = inputs[0].abs().flatten(0, 1).amax(0)

    layers = {name: layer for name, layer in network.named_modules() if type(layer) is nn.Linear}
    hooks = [layer.register_forward_pre_hook(note) for layer in layers.values()]
    network(example)
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        if layer in peaks:
            network.set_submodule(name, Balanced(layer, peaks[layer]))
