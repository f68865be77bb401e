"""Which changes on disk the server asks to hear of, and which of them are worth a new scan."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from nextword_lsp.learning.scan import MARKDOWN_SUFFIXES, is_skipped_folder
from nextword_lsp.lsp.inbox import Json

_IGNORE_FILES = ("/.gitignore", "/.git/info/exclude", "/.git/config")
_CHANGED = types.FileChangeType.Changed.value
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"))]
)
FILE_EVENTS = dict.fromkeys(
    (types.WORKSPACE_DID_CREATE_FILES, types.WORKSPACE_DID_RENAME_FILES, types.WORKSPACE_DID_DELETE_FILES),
    _ANY_FILE,
)


def watch_files(server: LanguageServer) -> bool:
    """Whether the editor can do it."""
    workspace = server.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if not (watching and watching.dynamic_registration):
        return False
    # All names, because a folder that is moved or deleted is reported without its files.
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
    wanted = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
    server.client_register_capability(types.RegistrationParams([wanted]))
    return True


def any_matters(events: Iterable[Json], folder_uris: Iterable[str]) -> bool:
    """Goes by names alone, as an installer may report thousands of files at once."""
    roots = [re.compile(re.escape(_to_name(uri) + "/"), re.IGNORECASE) for uri in folder_uris]
    return any(_matters(event, roots) for event in events)


def _matters(event: Json, roots: Sequence[re.Pattern[str]]) -> bool:
    name = _to_name(event["uri"])
    if name.endswith(_IGNORE_FILES):
        # It matters where its folder does, and it may also lie above the workspace.
        folder = name.rpartition("/.git")[0] + "/"
        return _is_scanned(folder, roots) or not any(root.match(folder) for root in roots)
    # What is created or deleted may be a folder, whatever its name.
    if event["type"] == _CHANGED and not name.lower().endswith(MARKDOWN_SUFFIXES):
        return False
    return _is_scanned(name + "/", roots)


def _is_scanned(name: str, roots: Sequence[re.Pattern[str]]) -> bool:
    for root in roots:
        if (found := root.match(name)) and not any(map(is_skipped_folder, name[found.end() :].split("/"))):
            return True
    return False


def _to_name(uri: str) -> str:
    """Editors differ in what they escape, and in how many slashes they write."""
    return ("/" + unquote(uri).removeprefix("file:").lstrip("/")).rstrip("/")
