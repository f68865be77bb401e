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
_MEND = "Install it again with `nextword neural install`."


class NetworkError(ModelError):
    """A network cannot be installed or used. The message names the cause."""


@dataclass(frozen=True)
class Manifest:
    """What running a network needs to know, besides its graph."""

    source: str
    window: int  # the most pieces that it reads at once
    opening_piece: int  # stands before every text
    frequencies: list[float]  # radians that each pair of a key's numbers turns by, from a piece to the next


def write_manifest(folder: Path, manifest: Manifest) -> None:
    checksums = {name: _checksum(folder / name) for name in CONTENTS}
    record = {"format": FORMAT, "network": asdict(manifest), "sha256": checksums}
    (folder / MANIFEST).write_text(json.dumps(record, indent=2), "utf-8")


def read_manifest(folder: Path) -> Manifest:
    """Also checks the other files, because damaged weights would run, and give nonsense."""
    try:
        if not (folder / MANIFEST).is_file():
            raise NetworkError(f"There is no network in {folder}. `nextword neural install` makes one.")
        record = json.loads((folder / MANIFEST).read_bytes())
        if record["format"] != FORMAT:
            raise NetworkError(
                f"The network in {folder} has format {record['format']}, not {FORMAT}. {_MEND}"
            )
        for name in CONTENTS:
            if not (folder / name).is_file() or _checksum(folder / name) != record["sha256"][name]:
                raise _damaged(folder, name)
        return Manifest(**record["network"])
    except OSError as error:
        raise NetworkError(f"Cannot read the network in {folder}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder, MANIFEST) from None


def _damaged(folder: Path, name: str) -> NetworkError:
    return NetworkError(f"The network in {folder} is damaged: {name} is not as it was written. {_MEND}")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
