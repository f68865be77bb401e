"""Fetches a checkpoint from the Hugging Face hub."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

# The hub reads these when it is imported. Its Xet client would keep a cache and logs of its own.
os.environ["HF_HUB_DISABLE_XET"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
from huggingface_hub import constants, errors, hf_hub_download, model_info

from nextword_lsp.neural.format import InstallError
from nextword_lsp.neural.install.checkpoint import (
    CONFIG,
    SHARD_INDEX,
    VOCABULARY,
    WHOLE_WEIGHTS,
    read_shape,
    weight_files,
)


def download(name: str, revision: str | None, folder: Path, progress: Callable[[float], None]) -> str:
    """Fetches only what converting reads, and no weights that it would refuse. Returns the revision."""
    try:
        listing = model_info(name, revision=revision, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        revision = revision or listing.sha or "main"
        offered = {file.rfilename for file in listing.siblings or []}

        def fetch(file: str, on_share: Callable[[float], None] = lambda share: None) -> None:
            if file not in offered:
                raise InstallError(f"{file} is missing")
            bar = _bar_class(on_share)
            hf_hub_download(name, file, revision=revision, local_dir=folder, cache_dir=folder, tqdm_class=bar)

        fetch(CONFIG)
        read_shape(folder)
        if not offered & {WHOLE_WEIGHTS, SHARD_INDEX}:
            raise InstallError(
                f"{WHOLE_WEIGHTS} is missing, and weights are read from safetensors files only"
            )
        fetch(VOCABULARY)
        if WHOLE_WEIGHTS not in offered:
            fetch(SHARD_INDEX)
        files = weight_files(folder)

        def report(done: int, share: float) -> None:
            progress((done + share) / len(files))

        for done, file in enumerate(files):
            fetch(file, partial(report, done))
        return revision
    except InstallError:
        raise
    except errors.GatedRepoError:
        raise InstallError("the hub asks you to accept its terms first, and to run `hf auth login`") from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise InstallError("it is neither a folder nor a checkpoint on the Hugging Face hub") from None
    except Exception as error:  # the errors of the hub's HTTP library differ between its versions
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InstallError(
            f"the download from the Hugging Face hub failed, so check your connection ({cause})"
        ) from None


def _bar_class(on_share: Callable[[float], None]) -> Any:
    """What the hub takes in place of a tqdm bar."""

    class Bar:
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            self.total = total
            self.n = initial

        def __enter__(self) -> "Bar":
            return self

        def __exit__(self, *_: object) -> None:
            pass

        def update(self, count: int) -> None:
            self.n += count
            if self.total:
                on_share(self.n / self.total)

    return Bar
