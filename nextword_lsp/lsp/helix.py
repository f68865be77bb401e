"""Workarounds that make Helix show the next words straight after the writer picks one.

A picked word ends in a letter, so it does not trigger a new list as a space would. In VS Code and Neovim our
plugins request that list, but Helix has no plugin.
"""

import re

from lsprotocol import types

from nextword_lsp.lsp.inbox import Json

_END_OF_CYRILLIC = 0x500  # A code point. The Latin and Greek letters come before it too.
_LAST_WORD = re.compile(r"\w*\Z")
_LONGEST_WORD = 100  # In characters.


def is_helix(client: types.ClientInfo | None) -> bool:
    return client is not None and client.name == "helix"


def letter_triggers() -> list[str]:
    """Returns letters to register as trigger characters, since Helix only asks again after one of those."""
    return list(filter(str.isalpha, map(chr, range(_END_OF_CYRILLIC))))


def let_through_filter(completion_list: Json, before: str) -> None:
    """Prefixes the `filterText` of each next-word item with the word before the cursor.

    Helix hides any item that does not match that word, even if the item does not replace it.
    """
    word = _LAST_WORD.findall(before[-_LONGEST_WORD:])[0]
    for item in completion_list["items"]:
        if (text := item["textEdit"]["newText"]).startswith(" "):
            item["filterText"] = word + text
