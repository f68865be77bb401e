"""Gets the settings and the workspace folders from the editor, for the handlers in `server.py`.

Editors supply settings in three ways: as `initializationOptions`, pushed in `didChangeConfiguration`, or in
reply to a `workspace/configuration` request. This module accepts all three.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from nextword_lsp.lsp.convert import to_path
from nextword_lsp.settings import RULES

_SECTION = "nextword"


class Configuration:
    """The editor's current settings and folders. Later settings override the `initializationOptions`."""

    def __init__(
        self, server: LanguageServer, params: types.InitializeParams, apply: Callable[[], None]
    ) -> None:
        """`apply` is called whenever the settings may have changed."""
        self._server, self._apply = server, apply
        self.initial = _section(params.initialization_options) or {}
        self._updates: Mapping[str, Any] = {}
        self._root = None if params.workspace_folders else server.workspace.root_uri
        self._capabilities = params.capabilities.workspace or types.WorkspaceClientCapabilities()
        # This is False while the first reply to `workspace/configuration` is awaited. That reply may forbid
        # reading the workspace, so no file is read before it.
        self.is_settled = not self._capabilities.configuration

    def section(self) -> Mapping[str, Any]:
        """Returns the `nextword` section of the settings, not yet validated."""
        return {**self.initial, **self._updates}

    def folders(self) -> list[Path]:
        """Returns the paths of the workspace folders, with symbolic links resolved."""
        return [path for uri in self.folder_uris() if (path := to_path(uri))]

    def folder_uris(self) -> list[str]:
        return [uri for uri in (*self._server.workspace.folders, self._root) if uri]

    def start(self) -> None:
        """Registers for changes to the settings, and fetches them for the first time."""
        if (
            self._capabilities.did_change_configuration
            and self._capabilities.did_change_configuration.dynamic_registration
        ):
            registration = types.Registration(
                "settings", types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": _SECTION}
            )
            self._server.client_register_capability(types.RegistrationParams([registration]))
        self.changed(None)

    def changed(self, pushed: object) -> None:
        """Handles `didChangeConfiguration`. `pushed` is the notification's settings."""
        if self._capabilities.configuration:
            # An editor that can be asked often pushes an empty object, which must not clear the settings.
            self._receive(pushed or None)
            params = types.ConfigurationParams([types.ConfigurationItem(section=_SECTION)])
            answer = self._server.workspace_configuration(params, self._receive_answer)
            answer.add_done_callback(lambda _: self._settle())
        else:
            self._receive(pushed)
        self._apply()

    def _receive_answer(self, sections: Sequence[object] | None) -> None:
        if sections:
            self._receive(sections[0])

    def _receive(self, settings: object) -> None:
        if (section := _section(settings)) is not None:
            self._updates = section

    def _settle(self) -> None:
        self.is_settled = True
        self._apply()


def _section(settings: object) -> Mapping[str, Any] | None:
    """Finds our section in what the editor sent, or returns None if it is not there.

    Some editors send the section itself. Others send an object of sections, which may all belong to other
    tools.
    """
    if not isinstance(settings, dict):
        return None
    if _SECTION in settings:
        return _section(settings[_SECTION])
    is_sections = all(isinstance(value, dict) and name not in RULES for name, value in settings.items())
    return None if settings and is_sections else settings
