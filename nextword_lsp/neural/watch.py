"""Starts and stops the server's network as the settings change."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from nextword_lsp.learning.background import ProgressObserver
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.neural.location import default_network
from nextword_lsp.neural.source import NetworkSource
from nextword_lsp.settings import Settings

if TYPE_CHECKING:
    from nextword_lsp.neural.run.network import Network


class NetworkWatch:
    """Owns the network that the settings ask for, if any, on behalf of the engine."""

    def __init__(self, lexicon: Lexicon, observer: ProgressObserver, on_failure: Callable[[], None]) -> None:
        """`on_failure` is called from the network's own thread."""
        self._lexicon, self._observer, self._on_failure = lexicon, observer, on_failure
        self._folder: Path | None = None
        self._network: Network | None = None
        self._source: NetworkSource | None = None

    @property
    def is_in_use(self) -> bool:
        return bool(self._network and self._network.is_in_use)

    @property
    def source(self) -> NetworkSource | None:
        """The network as a source of evidence, or None if it is switched off or has failed."""
        return self._source if self.is_in_use else None

    def follow(self, settings: Settings, chosen: Path | None) -> None:
        """Starts, replaces or stops the network to match the settings.

        `chosen` is the folder that the writer named. Without one, the default folder is used if it exists.
        """
        is_wanted = settings.neural and settings.learn_from != "nothing" and settings.mode != "off"
        folder = chosen or default_network()
        if not (is_wanted and (chosen or folder.exists())):
            self.close()
        elif folder != self._folder:
            # It is imported late, because most writers never need it.
            from nextword_lsp.neural.run.network import Network

            self.close()
            self._folder, self._network = folder, Network(folder, self._report, self._observer.progress)
            self._source = NetworkSource(self._network, self._lexicon)

    def close(self) -> None:
        if self._network:
            self._network.close()
        self._folder = self._network = self._source = None

    def _report(self, message: str) -> None:
        self._observer.notice(message)
        self._on_failure()
