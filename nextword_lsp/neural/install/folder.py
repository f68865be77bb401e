"""Puts a network in its folder, whole or not at all, and takes it out again."""

import os
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.format import CONTENTS, MANIFEST, InstallError, read_manifest
from nextword_lsp.neural.install.draft import clear_abandoned_drafts, draft_folder

DEFAULT_CHECKPOINT = "HuggingFaceTB/SmolLM2-135M"
_PINNED_REVISIONS = {DEFAULT_CHECKPOINT: "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"}
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
# File managers leave these in any folder that they show.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
# The weights go first: Windows refuses to delete them while they are in use, and then nothing is lost.
_OUR_FILES = (*CONTENTS, MANIFEST, *_LITTER)
_DOWNLOAD_SHARE = 0.9  # of the time, on a home connection

Progress = Callable[[str, float], None]  # what is being done, and the share of all the work that is done


def install_network(source: str, folder: Path, progress: Progress) -> None:
    """`source` is a folder, or a name on the Hugging Face hub."""
    import_module("nextword_lsp.neural.run.reader")  # if a library is missing, say so before any download
    try:
        target = Path(os.path.realpath(folder))
        _refuse_foreign(target)
        if not Path(source).is_dir() and not _is_hub_name(source):
            raise InstallError(f"it is neither a folder nor a name such as {DEFAULT_CHECKPOINT}")
        target.parent.mkdir(parents=True, exist_ok=True)
        clear_abandoned_drafts(target.parent)
        if _holds_pinned(target, source):
            return
        with draft_folder(target.parent) as draft:
            _swap(_make(source, draft, progress), target, draft / "replaced")
    except InstallError as error:
        raise InstallError(f"cannot install {source}: {error}") from None
    except OSError as error:
        raise InstallError(f"cannot install {source} in {folder}: {_cause(error)}") from None
    except MemoryError:
        raise InstallError(f"cannot install {source}: there is not enough memory") from None


def remove_network(folder: Path) -> bool:
    """Returns whether there was one."""
    try:
        target = Path(os.path.realpath(folder))
        _refuse_foreign(target)
        clear_abandoned_drafts(target.parent)
        if not any((target / name).exists() for name in (*CONTENTS, MANIFEST)):
            return False
        for name in _OUR_FILES:
            (target / name).unlink(missing_ok=True)
        target.rmdir()
        return True
    except OSError as error:
        raise InstallError(f"cannot remove {folder}: {_cause(error)}") from None


def _is_hub_name(source: str) -> bool:
    """A slip in the path of a local folder is not sent to the hub."""
    return bool(_HUB_NAME.fullmatch(source)) and (
        source in _PINNED_REVISIONS or not Path(source).parent.exists()
    )


def _holds_pinned(folder: Path, source: str) -> bool:
    """Only a pinned checkpoint is known not to have changed since it was installed."""
    revision = _PINNED_REVISIONS.get(source)
    try:
        return bool(revision) and read_manifest(folder).source == f"{source}@{revision}"
    except ModelError:
        return False


def _refuse_foreign(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InstallError(f"{folder} is not a folder")
    for entry in sorted(folder.iterdir()):
        if entry.name not in _OUR_FILES or entry.is_dir():
            raise InstallError(f"{folder} is left alone, because {entry.name} in it is no part of a network")


def _make(source: str, draft: Path, progress: Progress) -> Path:
    from nextword_lsp.neural.install.convert import convert
    from nextword_lsp.neural.run.reader import Reader

    def report(action: str, start: float, end: float, share: float) -> None:
        progress(action, start + share * (end - start))

    if Path(source).is_dir():
        checkpoint, label, done = Path(source), Path(source).resolve().name, 0.0
    else:
        from nextword_lsp.neural.install.download import download

        checkpoint, done = draft / "checkpoint", _DOWNLOAD_SHARE
        progress("Downloading", 0)
        on_share = partial(report, "Downloading", 0, done)
        label = f"{source}@{download(source, _PINNED_REVISIONS.get(source), checkpoint, on_share)}"

    network = draft / "network"
    network.mkdir()
    convert(checkpoint, network, label, partial(report, "Converting", done, 1))
    try:
        Reader(network).answer(["Thank you very"])
    except Exception as error:  # ONNX Runtime's errors share no other base class
        raise InstallError(f"it does not run on this machine: {error}") from None
    for path in network.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    return network


def _swap(network: Path, target: Path, replaced: Path) -> None:
    _refuse_foreign(target)  # again, because a download leaves time to put a file there
    try:
        if target.exists():
            target.rename(replaced)
        network.rename(target)
    except BaseException:
        if replaced.exists() and not target.exists():
            replaced.rename(target)
        raise


def _cause(error: OSError) -> str:
    if os.name == "nt" and isinstance(error, PermissionError):
        return f"{error.strerror}. If an editor is using the network, close it first"
    return error.strerror or str(error)
