"""Sends the edits of the `editing` package to the editor, and lets the editor report a pick."""

from collections.abc import Sequence

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from nextword_lsp.editing.assistant import Item, Revision
from nextword_lsp.lsp import convert
from nextword_lsp.lsp.inbox import Json
from nextword_lsp.text.buffer import Place

PICKED = "nextword.picked"
REPLACED = "nextword/replaced"


def can_apply_edits(can: types.ClientCapabilities) -> bool:
    """An edit without a version might meet text that has been typed since, so versions are required."""
    names = ("workspace.apply_edit", "workspace.workspace_edit.document_changes")
    return all(get_capability(can, name) for name in names)


def add_pick_commands(listed: Json, items: Sequence[Item], uri: str) -> None:
    """An editor runs an item's command after it has inserted the item."""
    for entry, (offer, end) in zip(listed["items"], items, strict=True):
        if end:
            arguments = [uri, convert.from_place(end), offer.inserted]
            entry["command"] = {"title": "Picked", "command": PICKED, "arguments": arguments}


def send_revision(server: LanguageServer, uri: str, version: int, revision: Revision, marks: bool) -> None:
    """The reply is not awaited: the next change shows whether the editor has applied the edits."""
    if edits := [*revision.spaces, *revision.words]:
        document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
        change = types.TextDocumentEdit(
            document, [types.TextEdit(_to_range(start, end), text) for start, end, text in edits]
        )
        # Our plugins give a replaced word an undo step of its own, and a space none.
        label = "Autocorrect" if revision.words else "Spacing"
        edit = types.WorkspaceEdit(document_changes=[change])
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, label))
    for start, end in revision.replaced if marks else ():
        span = {"start": convert.from_place(start), "end": convert.from_place(end)}
        server.protocol.notify(REPLACED, {"textDocument": {"uri": uri, "version": version}, "range": span})


def _to_range(start: Place, end: Place) -> types.Range:
    return types.Range(types.Position(*start), types.Position(*end))
