"""How a process is set up before the large libraries are imported."""

import gc
import os

# Nothing reports on its use, or asks the network by itself.
QUIET = {
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ANONYMIZED_TELEMETRY": "False",
    "ORT_DISABLE_TELEMETRY": "1",
    "USE_HUB_KERNELS": "NO",  # Or transformers fetches and runs code from its hub.
}
DEFAULTS = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
    "OPENBLAS_NUM_THREADS": "1",  # Its idle threads spin, on the cores that the models need.
    "OMP_WAIT_POLICY": "PASSIVE",  # The same: beside a check, training would take thrice as long.
}


def set_up_libraries() -> None:
    """Stops the libraries from reporting or printing. Call it before any model is loaded."""
    os.environ.update({**DEFAULTS, **os.environ, **QUIET})
    # The libraries make millions of lasting objects, and walking them takes a third of a start.
    gc.set_threshold(100_000)
