"""Vectors as they are stored: in half precision."""

import numpy as np

from engine.ports import Matrix


def packed(vector: Matrix) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(data: bytes) -> Matrix:
    return np.frombuffer(data, "<f2").astype(np.float32)
