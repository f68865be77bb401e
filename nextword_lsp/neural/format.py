"""Defines the folder of an installed network, which `install/` writes and `run/` reads.

It holds an ONNX graph, its weights, the tokenizer, and a manifest with the checksums of those three.
"""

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
# Pads a string that has too few subword tokens. Tokenizers reserve this id for a special token.
NO_SUBWORD = 0
_REMEDY = "(`nextword neural install` makes a new one)"


class InstallError(Exception):
    """A network cannot be installed or removed. The message names the cause."""


def unusable(folder: Path, cause: str) -> ModelError:
    """Returns the error that reports a network that cannot be used."""
    return ModelError(folder, cause, kind="network")


@dataclass(frozen=True)
class Manifest:
    """The settings that are needed to run a network, besides its graph. The field names are stored."""

    source: str  # The checkpoint's name, with "@" and its revision if it was downloaded.
    window: int  # The size of the context window, in subword tokens.
    opening_piece: int  # The beginning-of-sequence token, which comes before every text.
    frequencies: list[float]  # Of the rotary position embedding (RoPE), in radians per token.


def write_manifest(folder: Path, manifest: Manifest) -> None:
    checksums = {name: checksum(folder / name) for name in CONTENTS}
    record = {"format": FORMAT, "network": asdict(manifest), "sha256": checksums}
    (folder / MANIFEST).write_text(json.dumps(record, indent=2), "utf-8")


def read_manifest(folder: Path) -> Manifest:
    """Reads the manifest. Raises `ModelError` unless every file still has its checksum.

    Damaged weights would usually still run, and give nonsense.
    """
    try:
        if not (folder / MANIFEST).is_file():
            raise unusable(folder, f"no network is installed there {_REMEDY}")
        record = json.loads((folder / MANIFEST).read_bytes())
        if record["format"] != FORMAT:
            raise unusable(folder, f"it has format {record['format']}, not {FORMAT} {_REMEDY}")
        for name in CONTENTS:
            if not (folder / name).is_file() or checksum(folder / name) != record["sha256"][name]:
                raise damaged(folder, name)
        return Manifest(**record["network"])
    except OSError as error:
        raise unusable(folder, error.strerror or "it cannot be read") from None
    except (ValueError, KeyError, TypeError):
        raise damaged(folder, MANIFEST) from None


def damaged(folder: Path, name: str) -> ModelError:
    return unusable(folder, f"its file {name} is damaged {_REMEDY}")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
