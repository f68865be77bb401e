"""List mode: numbered items that bring their space, and the edits that take it back."""

from collections import defaultdict
from collections.abc import Sequence

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from nextword_lsp.complete.offers import Offer
from nextword_lsp.complete.picks import Picks
from nextword_lsp.engine import Change
from nextword_lsp.lsp import convert
from nextword_lsp.lsp.inbox import Json
from nextword_lsp.text.buffer import Buffer, Place, Width


class Picking:
    def __init__(self, server: LanguageServer, can: types.ClientCapabilities, width: Width) -> None:
        self._server, self._width = server, width
        self._picks: dict[str, Picks] = defaultdict(lambda: Picks(width))  # by URI
        self._has_label_details = get_capability(
            can, "text_document.completion.completion_item.label_details_support"
        )
        # An edit without a version might meet text that has been typed since.
        self._may_edit = get_capability(can, "workspace.apply_edit") and get_capability(
            can, "workspace.workspace_edit.document_changes"
        )

    def to_list(self, offers: Sequence[Offer], uri: str, buffer: Buffer, cursor: Place) -> Json:
        at, offset = buffer.locate(cursor)
        row = buffer.rows[at].text
        spaced = self._picks[uri].add_spaces(offers, cursor, row[:offset], row[offset:])
        listed = convert.from_offers(spaced, cursor, self._width)
        for number, item in enumerate(listed["items"], 1):
            if self._has_label_details:
                item["labelDetails"] = {"description": str(number)}
            else:
                item["detail"] = str(number)
        return listed

    def follow(self, uri: str, version: object, changes: Sequence[Change]) -> None:
        """The editor refuses an edit if another key came first. It is then sent again for that key."""
        if not (self._may_edit and (picks := self._picks.get(uri))):
            return
        for span, text in changes:
            picks.follow(span, text)
        if picks.unwanted:
            document = types.OptionalVersionedTextDocumentIdentifier(uri, convert.checked(version, int))
            edit = types.TextDocumentEdit(document, list(map(_deletion, picks.unwanted)))
            self._server.workspace_apply_edit(
                types.ApplyWorkspaceEditParams(types.WorkspaceEdit(document_changes=[edit]))
            )

    def forget(self, uri: str) -> None:
        self._picks.pop(uri, None)


def _deletion(space: Place) -> types.TextEdit:
    line, column = space
    return types.TextEdit(types.Range(types.Position(line, column), types.Position(line, column + 1)), "")
