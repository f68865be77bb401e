"""Converts between the protocol's JSON and the engine's types.

The `to_` functions parse what the editor sends, and raise an error if it is malformed. The `from_` functions
build the JSON of a reply.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types
from pygls.uris import to_fs_path

from nextword_lsp.complete.offers import Offer
from nextword_lsp.engine import Change
from nextword_lsp.lsp.inbox import Json
from nextword_lsp.text.buffer import Place, Width
from nextword_lsp.text.markdown.blocks import Syntax

T = TypeVar("T")

# A document with any other language id is read as Markdown.
_SYNTAXES = {
    **dict.fromkeys(("plaintext", "text", "txt"), Syntax.PLAIN),
    **dict.fromkeys(("git-commit", "gitcommit", "scminput"), Syntax.COMMIT),
}
# For each of LSP's position encodings, the function that measures a string in its code units.
WIDTHS: dict[str, Width] = {
    "utf-8": lambda text: len(text.encode("utf-8", "surrogatepass")),
    "utf-16": lambda text: len(text.encode("utf-16-le", "surrogatepass")) // 2,
    "utf-32": len,
}
# An incomplete list makes the editor ask again at each letter.
EMPTY_LIST: Json = {"isIncomplete": True, "items": []}
_TEXT_ITEM = types.CompletionItemKind.Text.value


class CursorRequest(NamedTuple):
    """A request for the completion list or for ghost text."""

    uri: str
    place: Place
    trigger: object  # A CompletionTriggerKind, an InlineCompletionTriggerKind, or None.


def to_cursor_request(params: Json) -> CursorRequest:
    context = params.get("context") or {}
    return CursorRequest(to_uri(params), to_place(params["position"]), context.get("triggerKind"))


def to_uri(params: Json) -> str:
    return checked(params["textDocument"]["uri"], str)


def to_change(change: Json) -> Change:
    """A change without a range replaces the whole document."""
    span, text = change.get("range"), checked(change["text"], str)
    if span is None:
        return None, text
    return (to_place(span["start"]), to_place(span["end"])), text


def to_place(position: Json) -> Place:
    line, column = position["line"], position["character"]
    if type(line) is not int or type(column) is not int or line < 0 or column < 0:
        raise ValueError("not a position")
    return Place(line, column)


def checked(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"not a {kind.__name__}")
    return value


def to_syntax(language: str) -> Syntax:
    return _SYNTAXES.get(language, Syntax.MARKDOWN)


def to_path(uri: str) -> Path | None:
    """Returns the file's path with symbolic links resolved, or None if the URI has no usable path."""
    try:
        path = to_fs_path(uri)
        return Path(os.path.realpath(path)) if path else None
    except (OSError, ValueError):
        return None


def from_place(place: Place) -> Json:
    return {"line": place.line, "character": place.column}


def from_offers(offers: Sequence[Offer], cursor: Place, width: Width) -> Json:
    """Builds a `CompletionList` that keeps the order of the offers."""
    items = [
        {
            "label": offer.word,
            "kind": _TEXT_ITEM,
            "detail": offer.source,
            # Editors would otherwise sort alphabetically, or by how well each word matches.
            "sortText": f"{rank:02}",
            "filterText": offer.replaced or offer.word,
            "textEdit": {
                "range": _range_around(cursor, width(offer.replaced), width(offer.replaced_after)),
                "newText": offer.inserted,
            },
        }
        for rank, offer in enumerate(offers)
    ]
    return {**EMPTY_LIST, "items": items}


def number_items(completion_list: Json, has_label_details: bool) -> None:
    """Shows beside each item the digit that the writer can type to pick it."""
    for number, item in enumerate(completion_list["items"], 1):
        if has_label_details:
            item["labelDetails"] = {"description": str(number)}
        else:
            item["detail"] = str(number)


def from_ghost(ghost: str, cursor: Place) -> Json:
    # Without the empty range, VS Code shows nothing inside a word.
    return {"insertText": ghost, "range": _range_around(cursor, 0, 0)}


def from_correction(offer: Offer, cursor: Place, width: Width) -> Json:
    """Builds an inline completion that replaces the word before the cursor. Not every editor can show one."""
    return {"insertText": offer.inserted, "range": _range_around(cursor, width(offer.replaced), 0)}


def _range_around(cursor: Place, before: int, after: int) -> Json:
    line, column = cursor
    return {
        "start": {"line": line, "character": column - before},
        "end": {"line": line, "character": column + after},
    }
