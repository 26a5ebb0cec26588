"""Reads the settings, wires the parts together and starts them."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from contextlib import closing

from engine.errors import FactdeskError
from engine.settings import Settings

# Libraries read these when they are imported. Nothing reports on its use.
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
}


def main() -> None:
    os.environ.update({**DEFAULTS, **os.environ, **QUIET})
    # The libraries make millions of lasting objects, and walking them takes a third of a start.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logging.basicConfig(level=logging.ERROR)  # First, or a library sets it to log every request.
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # The libraries' own, which no user can act on.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")

    from ui.commands.main import commands
    from ui.commands.terminal import ProgressLine
    from ui.desk import Desk

    try:
        with closing(Desk(Settings(), ProgressLine())) as desk:
            commands(obj=desk, prog_name="factdesk")
    except FactdeskError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:  # Such as a full disk, wherever it is met.
        print(f"{error.filename or 'A file'} cannot be used: {error.strerror}.", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
