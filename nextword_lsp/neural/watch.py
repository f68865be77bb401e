"""Starts and stops the network as the settings and the model change."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from nextword_lsp.complete.completer import Completer
from nextword_lsp.learning.background import Observer
from nextword_lsp.neural.location import default_network
from nextword_lsp.settings import Settings

if TYPE_CHECKING:
    from nextword_lsp.neural.run.network import Network


class NetworkWatch:
    def __init__(self, observer: Observer, on_failure: Callable[[], None]) -> None:
        """`on_failure` is called from the network's own thread."""
        self._observer, self._on_failure = observer, on_failure
        self._network: Network | None = None
        self._serves: tuple[Completer | None, Path | None] = None, None

    @property
    def is_in_use(self) -> bool:
        return bool(self._network and self._network.is_in_use)

    def follow(self, completer: Completer | None, settings: Settings, chosen: Path | None) -> None:
        """Without a chosen folder, the default one is used if a network is installed there."""
        is_wanted = settings.neural and settings.learn_from != "nothing" and settings.mode != "off"
        folder = chosen or default_network()
        wanted = completer, folder if is_wanted and (chosen or folder.exists()) else None
        if wanted == self._serves:
            return
        self.close()
        self._serves = wanted
        if completer and wanted[1]:
            from nextword_lsp.neural.run.network import Network  # most writers never need it

            self._network = Network(folder, self._report, self._observer.progress)
        if completer:
            completer.use_network(self._network)

    def _report(self, message: str) -> None:
        self._observer.notice(message)
        self._on_failure()

    def close(self) -> None:
        if self._network:
            self._network.close()
        self._network, self._serves = None, (None, None)
