"""Gets the settings and the workspace folders from the editor, in whichever way it offers them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from nextword_lsp.lsp.convert import to_path

_SECTION = "nextword"


class Configuration:
    """What the editor says later is laid over its `initializationOptions`."""

    def __init__(
        self, server: LanguageServer, params: types.InitializeParams, apply: Callable[[], None]
    ) -> None:
        self._server, self._apply = server, apply
        self.initial = _section(params.initialization_options) or {}
        self._later: Mapping[str, Any] = {}
        self._root = None if params.workspace_folders else server.workspace.root_uri
        self._can = params.capabilities.workspace or types.WorkspaceClientCapabilities()
        self.is_settled = not self._can.configuration  # until then, it may yet forbid reading the workspace

    def section(self) -> Mapping[str, Any]:
        return {**self.initial, **self._later}

    def folders(self) -> list[Path]:
        return [
            path for uri in (*self._server.workspace.folders, self._root) if uri and (path := to_path(uri))
        ]

    def start(self) -> None:
        if self._can.did_change_configuration and self._can.did_change_configuration.dynamic_registration:
            wanted = types.Registration(
                "settings", types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": _SECTION}
            )
            self._server.client_register_capability(types.RegistrationParams([wanted]))
        self.changed(None)

    def changed(self, pushed: object) -> None:
        # An editor that can be asked often sends an empty notice, which says nothing of the settings.
        self._receive((pushed or None) if self._can.configuration else pushed)
        if self._can.configuration:
            asked = types.ConfigurationParams([types.ConfigurationItem(section=_SECTION)])
            answer = self._server.workspace_configuration(
                asked, lambda found: self._receive(*(found or [None])[:1])
            )
            answer.add_done_callback(lambda _: self._settle())
        self._apply()

    def _receive(self, settings: object) -> None:
        if (section := _section(settings)) is not None:
            self._later = section

    def _settle(self) -> None:
        self.is_settled = True
        self._apply()


def _section(settings: object) -> Mapping[str, Any] | None:
    """Editors send the section itself, or an object that holds it."""
    section = settings.get(_SECTION, settings) if isinstance(settings, dict) else None
    return section if isinstance(section, dict) else None
