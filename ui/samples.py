"""Invented documents and claims, for trying the desk. They come in only when asked for."""

import tomllib
from importlib.resources import files
from typing import Any

from engine.domain.documents import Document


def _samples() -> dict[str, Any]:
    return tomllib.loads((files("ui") / "samples.toml").read_text(encoding="utf-8"))


def sample_claims() -> list[str]:
    """The claims that the Check tab offers to try."""
    return list(_samples()["claims"])


def sample_documents() -> list[Document]:
    """The documents that settle the sample claims, marked as samples."""
    return [Document.plain(**row, sample=True) for row in _samples()["documents"]]


def sample_draft() -> str:
    """A draft on the sample documents, with a few errors in it."""
    return str(_samples()["draft"])
