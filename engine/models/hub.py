"""Finds the pretrained models on this computer, and downloads the ones that are missing."""

import errno
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub as client  # It loads each function on first use, which keeps start-up quick.
from tqdm import tqdm

from engine.domain.errors import FactdeskError
from engine.domain.progress import Report

TOKENIZER = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
FILES = ("config.json", *TOKENIZER, "model.safetensors")


@dataclass(frozen=True)
class Pretrained:
    """A model on Hugging Face, pinned to the revision that the shipped weights were trained on."""

    name: str
    revision: str = "main"
    megabytes: int = 0
    files: Sequence[str] = FILES


EMBEDDER = Pretrained("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", 133)
ENCODER = Pretrained(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb", 369
)
VERIFIER = Pretrained(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    870,
)
DECOMPOSER = Pretrained("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", 308)
VIT = Pretrained(
    "timm/vit_base_patch32_clip_224.openai",
    "a6f597a30f7b82c51704746581f9a4e41421e878",
    605,
    ("config.json", "open_clip_config.json", *TOKENIZER, "open_clip_model.safetensors"),
)


def language_model(name: str) -> Pretrained:
    """The decomposer's model of this name. Only the default is pinned."""
    return DECOMPOSER if name == DECOMPOSER.name else Pretrained(name, files=())


def fetch(model: Pretrained, folder: Path | None, report: Report) -> Path:
    """The folder that holds the model. The network is asked only if some of it is missing."""
    if not model.files and Path(model.name).is_dir():
        return Path(model.name)
    if folder:
        if not (folder / model.name / "config.json").is_file():
            raise FactdeskError(f"FACTDESK_MODELS is set, but {folder} does not hold {model.name}.")
        return folder / model.name
    if here := downloaded(model):
        return here
    try:
        return _download(model, report) if model.files else _snapshot(model)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise FactdeskError(
            f"The model {model.name} could not be downloaded: {_remedy(error)}, then try again."
        ) from error


def _remedy(error: Exception) -> str:
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    if isinstance(error, HFValidationError | RepositoryNotFoundError):
        return "no folder or public model has that name, so check its spelling"
    is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
    return "make room on the disk" if is_full else "check the connection to huggingface.co"


def downloaded(model: Pretrained) -> Path | None:
    """The model's folder, if all of it is on this computer."""
    cached = [
        client.try_to_load_from_cache(model.name, f, revision=model.revision) for f in model.files
    ]
    is_whole = cached and all(isinstance(path, str) for path in cached)
    return Path(str(cached[0])).parent if is_whole else None


def _download(model: Pretrained, report: Report) -> Path:
    task = f"Downloading {model.name} ({model.megabytes} MB)"

    class Progress(tqdm):  # type: ignore[type-arg]
        # The client may keep two bars for one file, so the one that is furthest on is reported.
        furthest = 0

        def __init__(self, *args: Any, **options: Any) -> None:
            self.received = options.get("initial") or 0
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0
            Progress.furthest = max(Progress.furthest, int(self.received / 1e6))
            report(task, min(Progress.furthest, model.megabytes - 1), model.megabytes)

    for name in model.files:
        path = client.hf_hub_download(
            model.name, name, revision=model.revision, tqdm_class=Progress
        )
    report(task, model.megabytes, model.megabytes)
    return Path(path).parent


def _snapshot(model: Pretrained) -> Path:
    """A model that the user named, whose files are not known beforehand."""
    patterns = ["*.json", "*.safetensors", "*.model", "*.txt"]
    try:
        local = Path(
            client.snapshot_download(model.name, allow_patterns=patterns, local_files_only=True)
        )
        if any(local.glob("*.safetensors")):
            return local
    except FileNotFoundError:
        pass
    return Path(
        client.snapshot_download(model.name, allow_patterns=patterns, ignore_patterns="*/*")
    )
