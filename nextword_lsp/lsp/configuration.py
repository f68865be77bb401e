"""Gets the settings and the workspace folders from the editor, in whichever way it offers them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from nextword_lsp.lsp.convert import to_path
from nextword_lsp.settings import RULES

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
        """Their real paths."""
        return [path for uri in self.folder_uris() if (path := to_path(uri))]

    def folder_uris(self) -> list[str]:
        return [uri for uri in (*self._server.workspace.folders, self._root) if uri]

    def start(self) -> None:
        if self._can.did_change_configuration and self._can.did_change_configuration.dynamic_registration:
            wanted = types.Registration(
                "settings", types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": _SECTION}
            )
            self._server.client_register_capability(types.RegistrationParams([wanted]))
        self.changed(None)

    def changed(self, pushed: object) -> None:
        if self._can.configuration:
            # Such an editor often sends an empty notice, which says nothing of the settings.
            self._receive(pushed or None)
            asked = types.ConfigurationParams([types.ConfigurationItem(section=_SECTION)])
            answer = self._server.workspace_configuration(asked, self._receive_answer)
            answer.add_done_callback(lambda _: self._settle())
        else:
            self._receive(pushed)
        self._apply()

    def _receive_answer(self, sections: Sequence[object] | None) -> None:
        if sections:
            self._receive(sections[0])

    def _receive(self, settings: object) -> None:
        if (section := _section(settings)) is not None:
            self._later = section

    def _settle(self) -> None:
        self.is_settled = True
        self._apply()


def _section(settings: object) -> Mapping[str, Any] | None:
    """Editors send the section itself, or an object of sections, which may all be those of other tools."""
    if not isinstance(settings, dict):
        return None
    if _SECTION in settings:
        return _section(settings[_SECTION])
    is_sections = all(isinstance(value, dict) and name not in RULES for name, value in settings.items())
    return None if settings and is_sections else settings
