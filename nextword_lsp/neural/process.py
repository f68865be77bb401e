"""Starts our helper processes."""

import os
import subprocess
import sys
from pathlib import Path


def start_module(module: str, folder: Path) -> subprocess.Popen[bytes]:
    """Runs a module with pipes for its input and output, out of reach of the terminal's Ctrl+C.

    The module must end when its input does. If it is stopped when we die, POSIX wakes it with a hangup,
    because it has a process group of its own within our session.
    """
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",  # a pool of threads would spin while idle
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
