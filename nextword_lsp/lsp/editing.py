"""Sends the edits of the `editing` package to the editor, and lets the editor report a pick."""

from collections.abc import Callable, Sequence

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from nextword_lsp.editing.assistant import Item, Revision
from nextword_lsp.lsp import convert
from nextword_lsp.lsp.inbox import Json
from nextword_lsp.text.buffer import Place

PICKED = "nextword.picked"
REPLACED = "nextword/replaced"
# Our plugins refuse an edit with this reason if no key made the change before it. Only the editor can tell
# Backspace from the trimming of a space on saving.
_NOT_TYPING = "not typing"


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


def ask_for_edits(
    server: LanguageServer, uri: str, version: int, revision: Revision, give_up: Callable[[], None]
) -> None:
    """The next change shows whether they were applied, so the reply matters only if it says to give up."""
    if not (edits := [*revision.spaces, *revision.words]):
        return

    def on_reply(reply: types.ApplyWorkspaceEditResult | None) -> None:
        if reply and reply.failure_reason == _NOT_TYPING:
            give_up()

    document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
    text_edits = [types.TextEdit(_to_range(start, end), text) for start, end, text in edits]
    edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, text_edits)])
    # Our plugins give a replaced word an undo step of its own, and a space none.
    label = "Autocorrect" if revision.words else "Spacing"
    server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, label), on_reply)


def report_replaced(server: LanguageServer, uri: str, version: int, revision: Revision) -> None:
    """Our plugins mark a replaced word for a moment."""
    for start, end in revision.replaced:
        span = {"start": convert.from_place(start), "end": convert.from_place(end)}
        server.protocol.notify(REPLACED, {"textDocument": {"uri": uri, "version": version}, "range": span})


def _to_range(start: Place, end: Place) -> types.Range:
    return types.Range(types.Position(*start), types.Position(*end))
