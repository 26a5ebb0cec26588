"""Starts one of factdesk's modules as a process of its own."""

import os
import subprocess
import sys


def start_module(module: str, *arguments: object) -> "subprocess.Popen[bytes]":
    """Starts a new interpreter, which has none of this one's memory, with pipes to and from it."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        # With -P, no file in the user's current folder can stand in for a module.
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # Ctrl-C in the terminal must not stop it half-way through a write.
        start_new_session=True,
        creationflags=flags,
    )
