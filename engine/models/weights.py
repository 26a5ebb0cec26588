"""Loads and saves the small networks that this project trains."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from engine.domain.errors import FactdeskError

TOKEN_WIDTH, TOPIC_WIDTH, SUMMARY_WIDTH = 768, 384, 32
Network = TypeVar("Network", bound=nn.Module)


@contextmanager
def reading_weights(folder: Path) -> Iterator[None]:
    """Refuses missing or damaged weights, so that an untrained network never gives a verdict."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise FactdeskError(
            f"The trained weights in {folder} are missing or damaged: install factdesk again."
        ) from error


def load_network(network: Network, folder: Path, name: str) -> Network:
    """The network with the weights that the folder holds under this name."""
    with reading_weights(folder):
        network.eval().load_state_dict(load_file(folder / f"{name}.safetensors"))
    return network


def save_network(network: nn.Module, folder: Path, name: str) -> None:
    """Writes the network's weights into the folder under this name."""
    save_file(network.state_dict(), folder / f"{name}.safetensors")
