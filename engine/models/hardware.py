"""Where the models run, and in which number type."""

import os
import platform

import torch

WORKERS = min(
    8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
)


def has_gpu() -> bool:
    """Whether CUDA can be used."""
    return torch.cuda.is_available()


def device() -> torch.device:
    """The GPU if there is one, else the CPU."""
    return torch.device("cuda" if has_gpu() else "cpu")


def checks_at_once() -> int:
    """How many checks keep the cores busy, or fill a GPU's batches."""
    return 128 if has_gpu() else WORKERS + 1


def is_x86() -> bool:
    """Whether the CPU is Intel's or AMD's."""
    return platform.machine().lower() in ("x86_64", "amd64")


def has_vnni() -> bool:
    """Whether the CPU has VNNI. Without it, x86 sums 8-bit products in 16 bits and overflows."""
    abilities = torch.cpu.get_capabilities()
    return bool(abilities.get("avx512_vnni") or abilities.get("avx_vnni"))


def training_type() -> torch.dtype:
    """The type to train in: bfloat16 only where it is native, since emulating it is slower."""
    if has_gpu():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def half_precision_on_a_gpu() -> torch.autocast:
    """A context for mixed precision. Training avoids float16, where small gradients vanish."""
    kind = training_type() if torch.is_grad_enabled() else torch.float16
    return torch.autocast(device().type, kind, enabled=has_gpu() and kind is not torch.float32)
