"""Cache language models over the last few pages before the cursor.

`recent_words` is a unigram cache with exponential decay. `recent_repeats` is an n-gram cache of variable
order: it finds earlier occurrences of the context, and counts what followed them.
"""

import re
from math import log1p

import numpy as np

from nextword_lsp.learning.cursor import RECENT_TOKENS, Cursor
from nextword_lsp.learning.shapes import ENDING, ENDINGS, STEM, STEMS
from nextword_lsp.learning.tally import Tally, run_edges
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.ranking.evidence import DOCUMENT, Evidence, by_shape
from nextword_lsp.ranking.mix import Mix

_AGES = np.arange(RECENT_TOKENS)  # an age is a distance from the cursor, in tokens
_AGE_BITS = RECENT_TOKENS.bit_length()
_FRESH = 4  # what an occurrence counts for at age 0, before it decays
# What one occurrence adds to each amount, by its age. The divisors are decay lengths in tokens.
_DECAY_CURVES = {
    "count": np.ones(RECENT_TOKENS),
    "in the phrase": _FRESH * np.exp(-_AGES / 4),
    "in the paragraph": _FRESH * np.exp(-_AGES / 40),
    "on the page": _FRESH * np.exp(-_AGES / 400),
}
_DECAY_ROWS = np.stack(list(_DECAY_CURVES.values()), axis=1, dtype=np.float32)
_ITEM_START = re.compile(r"[-+*|] |\d+[.)] ")
# Capitals are counted over this many tokens, which is enough to tell a title from a sentence.
_TITLE_TOKENS = 6
_RECENT_SHARE = 0.1  # the unigram cache's largest share of the mix
_FEW_TOKENS = 100  # a cache of this many tokens gets half of that share

_REPEAT_AMOUNTS = ("weight", "count", "freshness", "freshness of long matches", "longest match")
_FRESHNESS: list[float] = (_FRESH / (1 + _AGES / 50)).tolist()  # by age. It halves in the first 50 tokens
_LONGEST_MATCH = 8  # tokens
_MOST_REPEATS = 40  # only this many of the latest occurrences of the last token are examined
_LARGEST_REPEAT_SHARE = 0.9  # the n-gram cache's largest share of the mix
_REPEAT_SMOOTHING = 15  # as in Witten-Bell smoothing, the weight held back for each distinct follower


def recent_words(cursor: Cursor, mix: Mix) -> Evidence:
    """Adds the unigram cache to the mix, and reports facts about the Markdown and capitals at the cursor."""
    words = cursor.tokens.words()[::-1].astype(np.int64)  # newest first
    # Each word id is packed above its age in one integer, so that one sort groups each word's occurrences.
    uses = words << _AGE_BITS | _AGES[: len(words)]
    uses.sort()
    ordered, ages = uses >> _AGE_BITS, uses & (1 << _AGE_BITS) - 1
    starts = run_edges(ordered)[:-1]
    distinct, sums = ordered[starts], np.add.reduceat(_DECAY_ROWS.take(ages, axis=0), starts).T
    caches = {name: Tally(distinct, values) for name, values in zip(_DECAY_CURVES, sums, strict=True)}

    stems = by_shape(caches["on the page"], cursor.lexicon.shapes[STEM], STEMS)
    share = _RECENT_SHARE * len(words) / (len(words) + _FEW_TOKENS)
    worth = {"count": mix.give_share(caches["count"], len(words), share)}
    last_word, in_block = words.item(0), int((words == BOUNDARY_ID).argmax())
    # On a block boundary, the capital flag marks a list item rather than a capital.
    are_capitalized = cursor.tokens.have_capitals()[::-1] & (words != BOUNDARY_ID)
    in_title = are_capitalized[: min(in_block, _TITLE_TOKENS)]
    margin = cursor.line.lstrip(" \t>")
    facts = {
        "size": log1p(len(words)),
        "tokens in the block": log1p(in_block),
        "follows a word": cursor.lexicon.is_word(last_word),
        "in a heading": margin.startswith("#"),
        "in an item": bool(_ITEM_START.match(margin)),
        "in brackets": cursor.line.rfind("[") > cursor.line.rfind("]"),
        "in parentheses": cursor.line.rfind("(") > cursor.line.rfind(")"),
        "starts a line": not margin,
        "follows a capital": are_capitalized.item(0),
        "share of capitals just before": np.count_nonzero(in_title) / max(len(in_title), 1),
        "share of capitals": np.count_nonzero(are_capitalized) / (len(words) + _TITLE_TOKENS),
    }
    return Evidence("recent", DOCUMENT, {**caches, "stem": stems}, facts, worth)


def recent_repeats(cursor: Cursor, mix: Mix) -> Evidence:
    """Adds the tokens that followed earlier occurrences of the context, favouring the longer matches."""
    words = cursor.tokens.words()[::-1]  # newest first
    # `repeats` maps each follower to its amounts, in the order of `_REPEAT_AMOUNTS`.
    text, repeats = words.data, dict[int, list[float]]()
    for age in (words[1:] == words[0]).nonzero()[0][:_MOST_REPEATS].tolist():
        length, longest = 1, min(_LONGEST_MATCH, len(text) - age - 1)
        while length < longest and text[age + 1 + length] == text[length]:
            length += 1
        weight, count, freshness, long_freshness, best = repeats.get(text[age], (0, 0, 0, 0, 0))
        repeats[text[age]] = [
            weight + length**3,
            count + 1,
            freshness + _FRESHNESS[age],
            long_freshness + _FRESHNESS[age] * (length > 1),
            max(best, 2 ** (length - 1) - 1),
        ]
    followers = sorted(repeats)
    rows = np.array([repeats[word] for word in followers], np.float32).reshape(-1, len(_REPEAT_AMOUNTS))
    ids = np.array(followers, np.int64)
    amounts = {name: Tally(ids, values) for name, values in zip(_REPEAT_AMOUNTS, rows.T, strict=True)}

    total = sum([row[0] for row in repeats.values()])
    share = min(_LARGEST_REPEAT_SHARE, total / (total + _REPEAT_SMOOTHING * len(followers) + 1))
    worth = {"weight": mix.give_share(amounts["weight"], total, share)}
    # Words after a repeated context often share an ending, as the items of a list do.
    endings = by_shape(amounts["freshness"], cursor.lexicon.shapes[ENDING], ENDINGS)
    facts = {"weight": log1p(total), "words": log1p(len(followers))}
    return Evidence("repeats", DOCUMENT, {**amounts, "ending": endings}, facts, worth)
