"""Which changes on disk the server asks to hear of, and which of them are worth a new scan."""

from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from nextword_lsp.learning.scan import MARKDOWN_SUFFIXES, is_skipped_folder
from nextword_lsp.lsp.convert import to_path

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


def may_matter(change: types.FileEvent, folders: Sequence[Path]) -> bool:
    if not (path := to_path(change.uri)):
        return False
    if path.name != ".gitignore" and path.suffix.lower() not in MARKDOWN_SUFFIXES:
        may_be_folder = change.type == types.FileChangeType.Deleted or path.is_dir()
        if change.type == types.FileChangeType.Changed or not may_be_folder:
            return False
    inside = (path.relative_to(folder) for folder in folders if path.is_relative_to(folder))
    return any(not any(map(is_skipped_folder, relative.parts[:-1])) for relative in inside)
