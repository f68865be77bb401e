"""Types real writers' files letter by letter, and counts what nextword and its peers save."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes.util import find_library
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.client import serving
from benchmarks.peers import OpenWords, Presage
from benchmarks.scoring import GhostTally, GhostWriter, Predictor, Tally, type_document, type_with_ghost

Figures = dict[str, float]
Rows = Iterator[tuple[str, Figures]]
_RAM_DISK = Path("/dev/shm")  # Presage writes to its database on every key


def typing(writers: Sequence[Path]) -> Rows:
    """Means over the folders. Each names the files to type in its TYPED.txt; the rest are its workspace."""
    runs: dict[str, Callable[[Path], Figures]] = {
        "nextword": _nextword,
        "nextword, no workspace": lambda folder: _nextword(folder, learnFrom="document"),
        "nextword, model alone": lambda folder: _nextword(folder, learnFrom="nothing"),
        "nextword, ghost text": lambda folder: _nextword(folder, _type_ghost),
        "the document's words": lambda folder: _type_list(OpenWords(), folder),
        **({"Presage": _presage} if find_library("presage") else {}),
    }
    for name, run in runs.items():
        results = [run(folder) for folder in writers]
        yield (
            name,
            {key: (max if key == "peak_MB" else fmean)([row[key] for row in results]) for key in results[0]},
        )


def _typed_files(folder: Path) -> dict[str, str]:
    names = (folder / "TYPED.txt").read_text("utf-8").splitlines()
    return {name: (folder / name).read_text("utf-8-sig") for name in names}


@contextmanager
def _workspace(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory(dir=_RAM_DISK if _RAM_DISK.is_dir() else None) as scratch:
        root, typed = Path(scratch, "workspace"), _typed_files(folder)
        for path in folder.rglob("*.md"):
            if (name := path.relative_to(folder).as_posix()) not in typed:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, root / name)
        yield root


def _type_list(predictor: Predictor, folder: Path) -> Figures:
    tally = Tally()
    for name, text in _typed_files(folder).items():
        type_document(predictor, name, text, tally)
    return tally.figures()


def _type_ghost(writer: GhostWriter, folder: Path) -> Figures:
    tally = GhostTally()
    for name, text in _typed_files(folder).items():
        type_with_ghost(writer, name, text, tally)
    return tally.figures()


def _nextword(
    folder: Path, type_all: Callable[[Any, Path], Figures] = _type_list, **settings: Any
) -> Figures:
    with _workspace(folder) as root, serving(root=root, **settings) as client:
        client.settle()
        return type_all(client, folder) | {"peak_MB": client.peak_megabytes()}


def _presage(folder: Path) -> Figures:
    with _workspace(folder) as root:
        return _type_list(Presage(root.parent, root), folder)
