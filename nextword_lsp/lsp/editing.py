"""Sends the editor the edits that the `editing` package decides on, such as autocorrect's.

It also attaches a command to completion items, through which the editor reports that one was picked.
"""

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
# Our plugins reject an edit with this reason if the change that prompted it was not a keystroke. Only the
# editor can tell a Backspace from a trailing space that was trimmed on saving.
_NOT_TYPING = "not typing"


def can_apply_edits(capabilities: types.ClientCapabilities) -> bool:
    """Whether the editor supports versioned edits. An unversioned one could land on text typed since."""
    names = ("workspace.apply_edit", "workspace.workspace_edit.document_changes")
    return all(get_capability(capabilities, name) for name in names)


def add_pick_commands(completion_list: Json, items: Sequence[Item], uri: str) -> None:
    """Attaches the `PICKED` command, which an editor runs after it has inserted the item."""
    for entry, (offer, end) in zip(completion_list["items"], items, strict=True):
        if end:
            arguments = [uri, convert.from_place(end), offer.inserted]
            entry["command"] = {"title": "Picked", "command": PICKED, "arguments": arguments}


def ask_for_edits(
    server: LanguageServer, uri: str, version: int, revision: Revision, give_up: Callable[[], None]
) -> None:
    """Sends a `workspace/applyEdit` request, and calls `give_up` if the writer turns out not to be typing.

    The reply is otherwise ignored, because the next `didChange` shows whether the edits were applied.
    """
    if not (edits := [*revision.spaces, *revision.words]):
        return

    def on_reply(reply: types.ApplyWorkspaceEditResult | None) -> None:
        if reply and reply.failure_reason == _NOT_TYPING:
            give_up()

    document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
    text_edits = [types.TextEdit(_to_range(start, end), text) for start, end, text in edits]
    edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, text_edits)])
    # Our plugins read the label: a replaced word gets its own undo step, and a change of spacing does not.
    label = "Autocorrect" if revision.words else "Spacing"
    server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, label), on_reply)


def report_replaced(server: LanguageServer, uri: str, version: int, revision: Revision) -> None:
    """Tells our plugins which words were replaced, so that they can highlight them briefly."""
    for start, end in revision.replaced:
        span = {"start": convert.from_place(start), "end": convert.from_place(end)}
        server.protocol.notify(REPLACED, {"textDocument": {"uri": uri, "version": version}, "range": span})


def _to_range(start: Place, end: Place) -> types.Range:
    return types.Range(types.Position(*start), types.Position(*end))
