"""Converts a network to 8 bits, in the way that suits this processor."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from engine.models.hardware import has_vnni, is_x86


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
    """Writes a network into the folder as 8-bit ONNX.

    The weights go in a file of their own, which is mapped and not read: most are of words that a
    desk never meets.
    """
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer, logger

    logger.setLevel(logging.ERROR)
    scheme = quantisation_scheme()
    network, exact, small = build(), folder / "float32.onnx", folder / "int8.onnx"
    if scheme != "blocks":
        _balance(network, example[None])
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (example[None],),
            exact,
            input_names=["input"],
            dynamic_axes={"input": {1: "length"}} if example.dim() == 1 else None,
            opset_version=20,
            dynamo=False,
        )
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
        block = 128 if next(network.parameters()).shape[-1] % 256 else 256
        quantiser = MatMulNBitsQuantizer(
            str(exact), bits=8, block_size=block, is_symmetric=True, accuracy_level=4
        )
        quantiser.process()
        quantiser.model.save_model_to_file(str(small), use_external_data_format=True)
    exact.unlink()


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
