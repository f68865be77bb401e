"""The last few pages: which words they used, and what followed earlier matches of the context."""

import re
from math import log1p

import numpy as np

from nextword_lsp.learning.cursor import RECENT_TOKENS, Cursor
from nextword_lsp.learning.shapes import ENDING, ENDINGS, STEM, STEMS
from nextword_lsp.learning.tally import Tally, run_edges
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.ranking.evidence import DOCUMENT, Evidence, by_shape
from nextword_lsp.ranking.mix import Mix

_AGES = np.arange(RECENT_TOKENS)
_AGE_BITS = RECENT_TOKENS.bit_length()
_FRESH = 4  # what a use counts for when it is new
# What one use adds to each amount, by its age in tokens.
_TRACES = {
    "count": np.ones(RECENT_TOKENS),
    "in the phrase": _FRESH * np.exp(-_AGES / 4),
    "in the paragraph": _FRESH * np.exp(-_AGES / 40),
    "on the page": _FRESH * np.exp(-_AGES / 400),
}
_TRACE_ROWS = np.stack(list(_TRACES.values()), axis=1, dtype=np.float32)
_ITEM_START = re.compile(r"[-+*|] |\d+[.)] ")
_TITLE_TOKENS = 6  # enough to tell a title from a sentence
_RECENT_SHARE = 0.1  # of the mix
_FEW_TOKENS = 100  # with this many, they get half of that share

_REPEAT_AMOUNTS = ("weight", "count", "freshness", "freshness of long matches", "longest match")
_FRESHNESS: list[float] = (_FRESH / (1 + _AGES / 50)).tolist()
_LONGEST_MATCH = 8
_MOST_REPEATS = 40
_LARGEST_REPEAT_SHARE = 0.9
_REPEAT_CAUTION = 15  # the weight that makes up for each different word that followed


def recent_words(cursor: Cursor, mix: Mix) -> Evidence:
    words = cursor.tokens.words()[::-1].astype(np.int64)  # newest first
    # A word above an age makes one number, so that one sort groups each word's uses.
    uses = words << _AGE_BITS | _AGES[: len(words)]
    uses.sort()
    ordered, ages = uses >> _AGE_BITS, uses & (1 << _AGE_BITS) - 1
    starts = run_edges(ordered)[:-1]
    distinct, sums = ordered[starts], np.add.reduceat(_TRACE_ROWS.take(ages, axis=0), starts).T
    traces = {name: Tally(distinct, values) for name, values in zip(_TRACES, sums, strict=True)}

    stems = by_shape(traces["on the page"], cursor.lexicon.shapes[STEM], STEMS)
    share = _RECENT_SHARE * len(words) / (len(words) + _FEW_TOKENS)
    worth = {"count": mix.give_share(traces["count"], len(words), share)}
    last_word, in_block = words.item(0), int((words == BOUNDARY_ID).argmax())
    # The boundary's capital only marks a list item.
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
    return Evidence("recent", DOCUMENT, {**traces, "stem": stems}, facts, worth)


def recent_repeats(cursor: Cursor, mix: Mix) -> Evidence:
    words = cursor.tokens.words()[::-1]  # newest first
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
    numbers = np.array(followers, np.int64)
    amounts = {name: Tally(numbers, values) for name, values in zip(_REPEAT_AMOUNTS, rows.T, strict=True)}

    total = sum([row[0] for row in repeats.values()])
    share = min(_LARGEST_REPEAT_SHARE, total / (total + _REPEAT_CAUTION * len(followers) + 1))
    worth = {"weight": mix.give_share(amounts["weight"], total, share)}
    endings = by_shape(amounts["freshness"], cursor.lexicon.shapes[ENDING], ENDINGS)  # as in a list
    facts = {"weight": log1p(total), "words": log1p(len(followers))}
    return Evidence("repeats", DOCUMENT, {**amounts, "ending": endings}, facts, worth)
