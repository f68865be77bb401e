"""The entry point to the noisy channel, which keeps an index of similar words for each lexicon.

Its imports are deferred, so that the channel and its libraries do not slow the server's start.
"""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats

if TYPE_CHECKING:
    from nextword_lsp.spelling.neighbours import Neighbours

_indexes = WeakKeyDictionary[Lexicon, tuple[list[str], "Neighbours"]]()


def search(
    key: str, lexicon: Lexicon, chances: Floats, may_go_on: bool, for_slips: bool = False
) -> list[tuple[int, float]]:
    """Returns the word ids that may be meant, the likeliest first, each with the likelihood of `key`.

    `chances` is the prior of each word id. `may_go_on` allows an unfinished word, and `for_slips` selects the
    channel that is fitted on typos.
    """
    from nextword_lsp.spelling.channel import shipped_channel

    neighbours = _index_of(lexicon)
    meant = shipped_channel(for_slips).find(key, neighbours, chances[: len(neighbours.keys)], may_go_on)
    return list(zip(meant.words.tolist(), meant.likelihoods.tolist(), strict=True))


def prepare_search(lexicon: Lexicon) -> bool:
    """Does a little of the work that the first search would have to do. Returns whether to call it again."""
    from nextword_lsp.spelling.channel import shipped_channel

    shipped_channel(False)
    return _index_of(lexicon).index_some()


def sounds_like(key: str, meant: str) -> bool:
    """Returns whether `key` could be a phonetic spelling of `meant`."""
    from nextword_lsp.spelling.channel import shipped_channel

    return shipped_channel(False).sounds_like(key, meant)


def edits_between(key: str, meant: str) -> int:
    """Returns the edit distance, in which two swapped letters count once (optimal string alignment)."""
    from rapidfuzz.distance import OSA

    return OSA.distance(key, meant)


def _index_of(lexicon: Lexicon) -> "Neighbours":
    """Returns a lexicon's index, with the keys of any new words added."""
    from nextword_lsp.spelling.neighbours import Neighbours

    if lexicon not in _indexes:
        keys = list[str]()
        _indexes[lexicon] = keys, Neighbours(keys)
    keys, neighbours = _indexes[lexicon]
    if len(keys) < len(lexicon):
        keys += lexicon.search_keys(len(keys))
    return neighbours
