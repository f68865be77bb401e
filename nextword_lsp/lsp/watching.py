"""Registers for the editor's file events, and decides which of them call for a rescan of the workspace."""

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
# The notifications of file operations that the writer performs in the editor, with their registration
# options.
FILE_EVENTS = dict.fromkeys(
    (types.WORKSPACE_DID_CREATE_FILES, types.WORKSPACE_DID_RENAME_FILES, types.WORKSPACE_DID_DELETE_FILES),
    _ANY_FILE,
)


def watch_files(server: LanguageServer) -> bool:
    """Asks the editor to report changes to files, and returns whether it is able to."""
    workspace = server.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if not (watching and watching.dynamic_registration):
        return False
    # The pattern matches every name, because a folder that is moved or deleted is reported without its files.
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
    registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
    server.client_register_capability(types.RegistrationParams([registration]))
    return True


def any_matters(events: Iterable[Json], folder_uris: Iterable[str]) -> bool:
    """Whether any event could change what is learned from the workspace.

    It looks only at names and never at the disk, since a package installer may cause thousands of events at
    once.
    """
    roots = [re.compile(re.escape(_comparable_path(uri) + "/"), re.IGNORECASE) for uri in folder_uris]
    return any(_matters(event, roots) for event in events)


def _matters(event: Json, roots: Sequence[re.Pattern[str]]) -> bool:
    name = _comparable_path(event["uri"])
    if name.endswith(_IGNORE_FILES):
        # An ignore file matters if its folder is scanned, or lies outside the workspace and so may be above
        # it.
        folder = name.rpartition("/.git")[0] + "/"
        return _is_scanned(folder, roots) or not any(root.match(folder) for root in roots)
    # Only Markdown files matter when changed. Anything created or deleted may be a folder, whatever its name.
    if event["type"] == _CHANGED and not name.lower().endswith(MARKDOWN_SUFFIXES):
        return False
    return _is_scanned(name + "/", roots)


def _is_scanned(name: str, roots: Sequence[re.Pattern[str]]) -> bool:
    """Whether a path is inside a workspace folder, and not inside a folder that the scan skips."""
    for root in roots:
        if (found := root.match(name)) and not any(map(is_skipped_folder, name[found.end() :].split("/"))):
            return True
    return False


def _comparable_path(uri: str) -> str:
    """Normalizes a URI, since editors differ in what they escape and in how many slashes they write."""
    return ("/" + unquote(uri).removeprefix("file:").lstrip("/")).rstrip("/")
