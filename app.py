"""Reads the settings, wires the parts together and starts them."""

import atexit
import gc
import io
import logging
import sys
import warnings
from contextlib import closing

from engine.environment import set_up_libraries
from engine.errors import FactdeskError
from engine.settings import Settings


def main() -> None:
    set_up_libraries()
    atexit.register(gc.freeze)  # Or the exit walks every object once more.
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
