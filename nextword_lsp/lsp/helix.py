"""What Helix needs to show the next words straight after a pick, which ends in a letter and not in a space.

In VS Code and Neovim, our plugins see to that.
"""

import re

from lsprotocol import types

from nextword_lsp.lsp.inbox import Json

_END_OF_CYRILLIC = 0x500  # Latin and Greek come before it in Unicode
_LAST_WORD = re.compile(r"\w*\Z")
_REACH = 100  # characters


def is_helix(client: types.ClientInfo | None) -> bool:
    return client is not None and client.name == "helix"


def letter_triggers() -> list[str]:
    """Helix asks for a list after a pick only if the pick ends in a trigger character."""
    return list(filter(str.isalpha, map(chr, range(_END_OF_CYRILLIC))))


def let_through_filter(listed: Json, before: str) -> None:
    """Helix hides the items that do not match the word before the cursor, whatever they replace."""
    word = _LAST_WORD.findall(before[-_REACH:])[0]
    for item in listed["items"]:
        if (text := item["textEdit"]["newText"]).startswith(" "):
            item["filterText"] = word + text
