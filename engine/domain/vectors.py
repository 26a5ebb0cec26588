"""The array type that models and stores exchange."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


def chances_of(logits: Matrix) -> Matrix:
    """The softmax of one row of logits."""
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum(), np.float32)
