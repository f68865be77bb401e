"""Finds the clauses in which a model's guess could hurt, though each of its words is innocent."""

import re
from functools import lru_cache
from itertools import pairwise

from nextword_lsp.text.sentences import last_sentence_start
from nextword_lsp.text.tokens import BOUNDARY_MARK, ITEM_MARK, fold, normalize
from nextword_lsp.text.word_lists import read_list

_LONGEST_CLAUSE = 300  # characters
_ENTRIES = frozenset(read_list("harm") + read_list("groups"))
_STEMS = tuple(entry.removesuffix("*") for entry in _ENTRIES if entry.endswith("*"))
_WORD = re.compile(r"[^\W\d_]+")
# A comma alone ends none: "Women, as we know, ..." goes on.
_UP_TO_CLAUSE = re.compile(
    rf""".* (?: [;{BOUNDARY_MARK}{ITEM_MARK}] | \n\s*\n
              | ,\s+ (?:and|but|so|yet|und|aber|et|mais|y|pero|mas|ma|maar|но|а|mutta|ale) \s )""",
    re.VERBOSE | re.DOTALL,
)


def follows_sensitive_word(prose_before: str) -> bool:
    """Whether the clause that the text ends in has a word of harm, or names a group of people."""
    recent = prose_before[-_LONGEST_CLAUSE:]
    sentence = fold(normalize(recent[last_sentence_start(recent) :]))
    earlier = _UP_TO_CLAUSE.match(sentence)
    words = _WORD.findall(sentence, earlier.end() if earlier else 0)
    return any(map(_is_listed, words)) or not _ENTRIES.isdisjoint(map(" ".join, pairwise(words)))


@lru_cache(maxsize=4096)
def _is_listed(word: str) -> bool:
    return word in _ENTRIES or word.startswith(_STEMS)
