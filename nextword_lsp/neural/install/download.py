"""Downloads a checkpoint from the Hugging Face hub for `folder.py`, and explains failures to the user."""

import os
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

# The hub reads these when it is imported. Its Xet client would keep a cache and logs of its own.
os.environ["HF_HUB_DISABLE_XET"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
from huggingface_hub import HfApi, constants, errors

from nextword_lsp.neural.format import InstallError, checksum
from nextword_lsp.neural.install.checkpoint import (
    CONFIG,
    SHARD_INDEX,
    VOCABULARY,
    WHOLE_WEIGHTS,
    read_shape,
    weight_files,
)
from nextword_lsp.neural.install.pins import PINS, Pin

PAUSES = (1.0, 4.0, 10.0)  # The seconds before each retry, while the hub is busy.


def download(name: str, folder: Path, progress: Callable[[float], None]) -> str:
    """Downloads a checkpoint into a folder, and returns its revision. A retry keeps the complete files."""
    hub, pauses = HfApi(), list(PAUSES)
    while True:
        try:
            return _fetch_checkpoint(hub, name, folder, progress)
        except Exception as error:  # The errors of the hub's HTTP library differ between its versions.
            status = _status(error)
            if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) and hub.token is None:
                hub.token = False  # The user's token may be stale, and a public checkpoint needs none.
            elif _is_busy(status) and pauses:
                time.sleep(pauses.pop(0))
            else:
                raise InstallError(_cause(error)) from None


def _fetch_checkpoint(hub: HfApi, name: str, folder: Path, progress: Callable[[float], None]) -> str:
    """Fetches only the files that converting reads, and checks the configuration before the weights."""
    pin = _look_up(hub, name)

    def fetch(file: str, on_share: Callable[[float], None] = lambda share: None) -> None:
        if file not in pin.sha256:
            raise InstallError(f"{file} is missing")
        bar = _bar_class(on_share)
        hub.hf_hub_download(
            name, file, revision=pin.revision, local_dir=folder, cache_dir=folder, tqdm_class=bar
        )
        if pin.sha256[file] and checksum(folder / file) != pin.sha256[file]:
            raise InstallError(f"{file} arrived damaged (its checksum is wrong), so try again")

    fetch(CONFIG)
    read_shape(folder)
    if not pin.sha256.keys() & {WHOLE_WEIGHTS, SHARD_INDEX}:
        raise InstallError(f"{WHOLE_WEIGHTS} is missing, and weights are read from safetensors files only")
    fetch(VOCABULARY)
    if WHOLE_WEIGHTS not in pin.sha256:
        fetch(SHARD_INDEX)
    files = weight_files(folder)

    def report(done: int, share: float) -> None:
        progress((done + share) / len(files))

    for done, file in enumerate(files):
        fetch(file, partial(report, done))
    return pin.revision


def _look_up(hub: HfApi, name: str) -> Pin:
    """Returns a checkpoint's revision and checksums, from our pins or else from the hub.

    It asks the hub even about a pinned checkpoint. Without a connection that fails at once, whereas a
    download would keep retrying.
    """
    pin, timeout = PINS.get(name), constants.HF_HUB_ETAG_TIMEOUT
    listing = hub.model_info(
        name, revision=pin.revision if pin else None, files_metadata=True, timeout=timeout
    )
    sha256 = {file.rfilename: file.lfs.sha256 if file.lfs else "" for file in listing.siblings or []}
    return pin or Pin(listing.sha or "main", sha256)


def _unwrapped(error: BaseException) -> BaseException:
    """Returns the real cause of an error that the hub's client reports as a file missing from its cache."""
    is_wrapped = isinstance(error, errors.LocalEntryNotFoundError)
    return error.__cause__ if is_wrapped and error.__cause__ else error


def _status(error: BaseException) -> int | None:
    return getattr(getattr(_unwrapped(error), "response", None), "status_code", None)


def _is_busy(status: int | None) -> bool:
    return status == HTTPStatus.TOO_MANY_REQUESTS or (status or 0) >= HTTPStatus.INTERNAL_SERVER_ERROR


def _cause(error: BaseException) -> str:
    error, status = _unwrapped(error), _status(error)
    message = str(error).strip().partition("\n")[0] or type(error).__name__
    if isinstance(error, errors.GatedRepoError):
        return "the hub asks you to accept its terms first, and to run `hf auth login`"
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return "the hub has no such public checkpoint. For a private one, run `hf auth login` for a new token"
    if status == HTTPStatus.UNAUTHORIZED:
        return "the Hugging Face hub asks for a valid token, so run `hf auth login` or renew HF_TOKEN"
    # A proxy that refuses a tunnel gives no response to read the status from.
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED or message.startswith("407 "):
        return "the proxy asks for a password. Put it in the address, as in http://name:password@proxy:8080"
    if _is_busy(status):
        return f"the Hugging Face hub is busy or down (HTTP {status}), so try again later"
    if status:
        return f"the Hugging Face hub refused the request (HTTP {status})"
    if isinstance(error, InstallError | OSError | ImportError | ValueError):
        return message  # For example a full disk, or a proxy of an unknown kind.
    return f"the Hugging Face hub was not reached, so check your connection and proxy ({message})"


def _bar_class(on_share: Callable[[float], None]) -> Any:
    """Returns a class that the hub's client can use in place of a tqdm bar, and that calls `on_share`."""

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
