"""Asks the channel about a lexicon's words. Nothing of it is loaded until a word looks wrong."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats
from nextword_lsp.text.tokens import search_key

if TYPE_CHECKING:
    from nextword_lsp.spelling.neighbours import Neighbours

_indexes = WeakKeyDictionary[Lexicon, tuple[list[str], "Neighbours"]]()


def search(key: str, lexicon: Lexicon, chances: Floats, may_go_on: bool) -> list[tuple[int, float]]:
    """Words that may be meant, the likeliest first, each with the likelihood of the letters `key`."""
    from nextword_lsp.spelling.channel import shipped_channel
    from nextword_lsp.spelling.neighbours import Neighbours

    if lexicon not in _indexes:
        keys = list[str]()
        _indexes[lexicon] = keys, Neighbours(keys)
    keys, neighbours = _indexes[lexicon]
    _catch_up(keys, lexicon)
    meant = shipped_channel().find(key, neighbours, chances[: len(keys)], may_go_on)
    return list(zip(meant.words.tolist(), meant.likelihoods.tolist(), strict=True))


def sounds_like(key: str, meant: str) -> bool:
    from nextword_lsp.spelling.channel import shipped_channel

    return shipped_channel().sounds_like(key, meant)


def _catch_up(keys: list[str], lexicon: Lexicon) -> None:
    """Lists the search keys by word number. Those of a model's words are shared with it, to save memory."""
    if len(keys) < len(lexicon.sorted_keys):
        by_word = np.full(lexicon.sorted_words.max() + 1, "", object)
        by_word[lexicon.sorted_words] = np.array(lexicon.sorted_keys, object)
        keys += by_word[len(keys) :].tolist()
    keys += [search_key(lexicon.folded(word)) for word in range(len(keys), len(lexicon))]
