"""Starts child processes: the one that runs the network, and the one that cleans up after an installation."""

import os
import subprocess
import sys
from pathlib import Path


def start_module(module: str, folder: Path) -> subprocess.Popen[bytes]:
    """Runs a module with pipes for its input and output, where the terminal's Ctrl+C does not reach it.

    The module must exit when its input closes. It gets its own process group within our session, so if it is
    suspended when we exit, POSIX sends it SIGHUP and it does not stay behind.
    """
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",  # A thread pool would use the CPU while idle.
        "TOKENIZERS_PARALLELISM": "false",
    }
    return subprocess.Popen(
        # -P keeps the working folder, which is the writer's, off the import path.
        [sys.executable, "-P", "-m", module, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
