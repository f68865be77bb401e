"""The folder of an installed network."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from nextword_lsp.model.reader import ModelError

FORMAT = 1
WEIGHTS = "nextword-network.weights"
GRAPH = "nextword-network.onnx"
TOKENIZER = "nextword-tokenizer.json"
MANIFEST = "nextword-network.json"
CONTENTS = (WEIGHTS, GRAPH, TOKENIZER)
NO_SUBWORD = 0  # stands where a string has no more pieces. Tokenizers keep this number for a special token
_MEND = "(`nextword neural install` makes a new one)"


class InstallError(Exception):
    """A network cannot be installed or removed. The message names the cause."""


def unusable(folder: Path, cause: str) -> ModelError:
    return ModelError(folder, cause, kind="network")


@dataclass(frozen=True)
class Manifest:
    """What running a network needs to know, besides its graph."""

    source: str
    window: int  # the most pieces that it reads at once
    opening_piece: int  # stands before every text
    frequencies: list[float]  # radians that each pair of a key's numbers turns by, from a piece to the next


def write_manifest(folder: Path, manifest: Manifest) -> None:
    checksums = {name: checksum(folder / name) for name in CONTENTS}
    record = {"format": FORMAT, "network": asdict(manifest), "sha256": checksums}
    (folder / MANIFEST).write_text(json.dumps(record, indent=2), "utf-8")


def read_manifest(folder: Path) -> Manifest:
    """Raises `ModelError` unless every file is as it was written: damaged weights would give nonsense."""
    try:
        if not (folder / MANIFEST).is_file():
            raise unusable(folder, f"no network is installed there {_MEND}")
        record = json.loads((folder / MANIFEST).read_bytes())
        if record["format"] != FORMAT:
            raise unusable(folder, f"it has format {record['format']}, not {FORMAT} {_MEND}")
        for name in CONTENTS:
            if not (folder / name).is_file() or checksum(folder / name) != record["sha256"][name]:
                raise damaged(folder, name)
        return Manifest(**record["network"])
    except OSError as error:
        raise unusable(folder, error.strerror or "it cannot be read") from None
    except (ValueError, KeyError, TypeError):
        raise damaged(folder, MANIFEST) from None


def damaged(folder: Path, name: str) -> ModelError:
    return unusable(folder, f"its file {name} is damaged {_MEND}")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
