"""Between the protocol's types and ours."""

import os
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from nextword_lsp.offers import Offer
from nextword_lsp.text.blocks import Syntax
from nextword_lsp.text.buffer import Place, Width

_SYNTAXES = {
    **dict.fromkeys(("plaintext", "text", "txt"), Syntax.PLAIN),
    **dict.fromkeys(("git-commit", "gitcommit", "scminput"), Syntax.COMMIT),
}
WIDTHS: dict[str, Width] = {
    "utf-8": lambda text: len(text.encode("utf-8", "surrogatepass")),
    "utf-16": lambda text: len(text.encode("utf-16-le", "surrogatepass")) // 2,
    "utf-32": len,
}


def to_syntax(language: str) -> Syntax:
    return _SYNTAXES.get(language, Syntax.MARKDOWN)


def to_path(uri: str) -> Path | None:
    try:
        path = to_fs_path(uri)
        return Path(os.path.realpath(path)) if path else None
    except (OSError, ValueError):
        return None


def to_place(position: types.Position) -> Place:
    return Place(position.line, position.character)


def to_list(offers: Sequence[Offer], cursor: types.Position, width: Width) -> types.CompletionList:
    typed = offers[0].replaced if offers else ""
    replaced = types.Range(types.Position(cursor.line, cursor.character - width(typed)), cursor)
    items = [
        types.CompletionItem(
            label=offer.word,
            kind=types.CompletionItemKind.Text,
            detail=offer.source,
            # Editors would otherwise sort by the alphabet, or by how well each word matches.
            sort_text=f"{rank:02}",
            filter_text=typed or offer.word,
            text_edit=types.TextEdit(replaced, offer.inserted),
        )
        for rank, offer in enumerate(offers)
    ]
    return types.CompletionList(is_incomplete=True, items=items)
