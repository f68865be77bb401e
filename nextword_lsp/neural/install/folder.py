"""Installs a network in its folder, and removes it again. `commands.py` calls it.

The network is built and tested in a scratch folder first, so a failed conversion leaves the old one in place.
A folder that holds any other files is refused.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.format import CONTENTS, MANIFEST, InstallError, read_manifest
from nextword_lsp.neural.install.pins import DEFAULT_CHECKPOINT, PINS
from nextword_lsp.neural.install.scratch import clear_abandoned_scratch, scratch_folder
from nextword_lsp.neural.location import default_network

_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
# File managers leave these in any folder that they show.
_FILE_MANAGER_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")
# The weights are deleted first. Windows refuses that while they are in use, and then the network stays whole.
_OUR_FILES = (*CONTENTS, MANIFEST, *_FILE_MANAGER_FILES)
_DOWNLOAD_SHARE = 0.9  # The download's share of the total time, on a home connection.

# It gets the name of the current action, and the share of all the work that is done.
Progress = Callable[[str, float], None]


def install_network(source: str, folder: Path, progress: Progress) -> None:
    """Installs the checkpoint `source`, which is a folder or a name on the Hugging Face hub."""
    # If a library is missing, this fails before anything is downloaded.
    import_module("nextword_lsp.neural.run.inference")
    try:
        target = Path(os.path.realpath(folder))
        _refuse_other_files(target)
        if not Path(source).is_dir() and not _is_hub_name(source):
            raise InstallError(f"it is neither a folder nor a name such as {DEFAULT_CHECKPOINT}")
        clear_abandoned_scratch(target)
        if _holds_pinned(target, source):
            return
        with scratch_folder(target) as scratch:
            _move_into_place(_build_network(source, scratch, progress), target)
    except InstallError as error:
        raise InstallError(f"cannot install {source}: {error}") from None
    except OSError as error:
        raise InstallError(f"cannot install {source} in {folder}: {_cause(error)}") from None
    except MemoryError:
        raise InstallError(f"cannot install {source}: there is not enough memory") from None


def remove_network(folder: Path) -> bool:
    """Deletes the network in a folder, and returns whether there was one."""
    try:
        target = Path(os.path.realpath(folder))
        _refuse_other_files(target)
        clear_abandoned_scratch(target)
        if not any((target / name).exists() for name in (*CONTENTS, MANIFEST)):
            return False
        for name in _OUR_FILES:
            (target / name).unlink(missing_ok=True)
        for emptied in (target, default_network().parent.resolve()):
            if target.is_relative_to(emptied) and emptied != Path.cwd():
                with suppress(OSError):
                    emptied.rmdir()
        return True
    except OSError as error:
        raise InstallError(f"cannot remove {folder}: {_cause(error)}") from None


def _is_hub_name(source: str) -> bool:
    """Returns whether to ask the hub for this name. A mistyped path in an existing folder is not sent."""
    return bool(_HUB_NAME.fullmatch(source)) and (source in PINS or not Path(source).parent.exists())


def _holds_pinned(folder: Path, source: str) -> bool:
    """Returns whether this checkpoint is installed already. Only a pinned one is known not to change."""
    try:
        return source in PINS and read_manifest(folder).source == f"{source}@{PINS[source].revision}"
    except ModelError:
        return False


def _refuse_other_files(folder: Path) -> None:
    """Raises `InstallError` if the folder holds anything that is not part of a network."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InstallError(f"{folder} is not a folder")
    for entry in sorted(folder.iterdir()):
        if entry.name not in _OUR_FILES or entry.is_dir():
            raise InstallError(f"{folder} is left alone, because {entry.name} in it is no part of a network")


def _build_network(source: str, scratch: Path, progress: Progress) -> Path:
    """Downloads, converts and tests a network in the scratch folder, and returns the folder of the result."""
    from nextword_lsp.neural.install.convert import convert
    from nextword_lsp.neural.run.inference import Inference

    def report(action: str, start: float, end: float, share: float) -> None:
        progress(action, start + share * (end - start))

    if Path(source).is_dir():
        checkpoint, label, done = Path(source), Path(source).resolve().name, 0.0
    else:
        from nextword_lsp.neural.install.download import download

        checkpoint, done = scratch / "checkpoint", _DOWNLOAD_SHARE
        progress("Downloading", 0)
        on_share = partial(report, "Downloading", 0, done)
        label = f"{source}@{download(source, checkpoint, on_share)}"

    network = scratch / "network"
    network.mkdir()
    try:
        convert(checkpoint, network, label, partial(report, "Converting", done, 1))
        Inference(network).answer(["Thank you very"])
    except (InstallError, OSError, MemoryError):
        raise
    except Exception as error:  # ONNX Runtime's errors share no other base class.
        raise InstallError(f"it does not run on this machine: {error}") from None
    for path in network.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    return network


def _move_into_place(network: Path, target: Path) -> None:
    _refuse_other_files(target)  # A file may have been put there during the download.
    if target.exists():  # The folder itself stays, because the user's shell may be in it.
        for name in (*CONTENTS, MANIFEST):
            (network / name).replace(target / name)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        network.rename(target)


def _cause(error: OSError) -> str:
    if os.name == "nt" and isinstance(error, PermissionError):
        return f"{error.strerror}. If an editor is using the network, close it first"
    return error.strerror or str(error)
