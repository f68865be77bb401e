"""Stage 2 of a build: chooses the vocabulary, and learns each word's case and whether it is an abbreviation.

The forms of the stream (see `tokenize.py`) are grouped into case-folded tokens, and the most useful tokens
become the vocabulary. The result maps each form to a word id, in which `ngram/count.py` counts.

Truecasing is learned by weighted votes. A lower-case use is a full vote for lower case. A capitalized use is
a vote for the capital, whose weight is small where any word might have one, as at the start of a sentence.
"""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from model_build.corpus.blocklist import choose_blocklist, read_blocklist
from model_build.corpus.cleaning import Reviewer, WordStats
from model_build.corpus.tokenize import Stream
from model_build.options import BuildError, Options
from nextword_lsp.model.format import Flags, Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID, Vocabulary, abbreviate
from nextword_lsp.text.casing import capital_weight
from nextword_lsp.text.tokens import BOUNDARY, NUMBER, UNKNOWN, capitalize, fold, search_key

_MAX_SYMBOLS = 100
# A word that is seen only at the start of a sentence has few votes, and may or may not be a name. It gets a
# share just below a half, so it is offered as it was seen, but also fits a lower-case prefix.
_MIN_CASE_VOTES = 0.15
_UNDECIDED_LOWER_SHARE = 0.4
# The weight of an outside word list's vote on a word's case.
_LISTED_WORD_VOTES = 0.5
# A capitalized form needs this share of a word's votes to be stored as its spelling.
_MIN_SPELLING_SHARE = 0.01
# An abbreviation has a full stop in this share of its uses, and the second share of those stops stand inside
# a sentence.
_STOP_SHARE = 0.3
_INNER_STOP_SHARE = 0.6


class Numbering(NamedTuple):
    """The vocabulary, and the map from the stream's forms to it."""

    vocabulary: Vocabulary
    words: Ints  # the word id of each form
    capitals: Flags  # whether each form has a capital
    words_per_source: dict[int, int]
    language: str | None
    frequencies: Floats  # of each word, from outside the text, or 0 where that is not known


class _UsageCounts(NamedTuple):
    """Usage statistics, as arrays with an entry for each form or for each case-folded token."""

    counts: Floats
    parts: Floats  # in how many parts of the stream it is seen
    votes: Floats  # the total weight of its votes on case
    lower_votes: Floats  # the part of that which is for lower case
    before_stop: Floats  # uses before a full stop
    before_inner_stop: Floats  # of those, the ones that lower case, a number or a comma follows


class _FoldedTokens:
    """The forms of a stream grouped by case folding, with their summed usage. The boundary is token 0."""

    def __init__(self, forms: list[str], word_forms: Flags, usage: _UsageCounts) -> None:
        ids: dict[str, int] = {}
        self.of_form: Ints = np.array([ids.setdefault(fold(form), len(ids)) for form in forms])
        self.folded = list(ids)
        self.usage = _UsageCounts._make(np.bincount(self.of_form, sums) for sums in usage)
        self.is_word: Flags = np.bincount(self.of_form, word_forms) > 0
        self.lower_shares = self.usage.lower_votes / np.maximum(self.usage.votes, 1e-9)
        self.lower_shares[(self.usage.votes < _MIN_CASE_VOTES) & (self.lower_shares == 0)] = (
            _UNDECIDED_LOWER_SHARE
        )

        # Forms are assigned in rising order of votes, so each token ends with its best capitalized form.
        self.spellings = self.folded.copy()
        capital_votes = usage.votes - usage.lower_votes
        is_usual = capital_votes >= _MIN_SPELLING_SHARE * self.usage.votes[self.of_form]
        by_votes = np.argsort(capital_votes, kind="stable")
        for form in by_votes[is_usual[by_votes]].tolist():
            self.spellings[self.of_form.item(form)] = forms[form]

    def abbreviations(self) -> Flags:
        """Returns, for each token, whether a full stop after it usually leaves the sentence open."""
        usage = self.usage
        has_stop = usage.before_stop > _STOP_SHARE * usage.counts
        sentence_continues = usage.before_inner_stop > np.maximum(_INNER_STOP_SHARE * usage.before_stop, 1)
        found: Flags = self.is_word & has_stop & sentence_continues
        return found


def choose_vocabulary(stream: Stream, options: Options, min_count: int, reviewer: Reviewer) -> Numbering:
    """Chooses the model's tokens, after `reviewer` has had its say on the words.

    Ids are given in the order of the model file: the boundary, the unknown token, symbols, and then words.
    """
    forms, word_forms = list(stream.forms), stream.word_forms()
    capitals = np.array([form != fold(form) for form in forms])
    usage, sources, words_per_source = _count_usage(stream, word_forms, capitals)
    review = reviewer(_word_stats(_FoldedTokens(forms, word_forms, usage), sources))
    if options.clean:
        forms = [_replace(form, review.replacements) for form in forms]
    tokens = _add_listed_words(forms, word_forms, usage, list(review.frequencies))

    symbols, words = _choose_tokens(tokens, options.vocabulary_size(), min_count)
    # The unknown token has no usage of its own, so it borrows that of the boundary, token 0.
    chosen = np.array([0, 0, *symbols, *words])
    non_words = [BOUNDARY, UNKNOWN, *(tokens.folded[at] for at in symbols)]
    keys = non_words + [search_key(tokens.folded[at]) for at in words]
    spellings = non_words + [tokens.spellings[at] for at in words]
    is_blocked = read_blocklist(choose_blocklist(options, review.language))
    hidden = np.array([True] * len(non_words) + [is_blocked(tokens.folded[at]) for at in words])
    vocabulary = Vocabulary(
        keys,
        list(map(abbreviate, spellings, keys)),
        len(non_words),
        tokens.lower_shares[chosen],
        hidden,
        tokens.abbreviations()[chosen],
    )
    word_of = np.full(len(tokens.folded), UNKNOWN_ID, np.uint32)
    word_of[chosen[2:]] = np.arange(2, len(chosen))
    word_of[0] = BOUNDARY_ID
    words_of_forms, words_of_listed = np.split(word_of[tokens.of_form], [len(forms)])
    frequencies = np.bincount(words_of_listed, list(review.frequencies.values()), len(chosen)).astype(float)
    return Numbering(vocabulary, words_of_forms, capitals, words_per_source, review.language, frequencies)


def _add_listed_words(
    forms: list[str], word_forms: Flags, usage: _UsageCounts, listed: list[str]
) -> _FoldedTokens:
    """Folds the forms together with words from an outside list, each counted once in its listed case."""
    ones, zeros = np.ones(len(listed)), np.zeros(len(listed))
    votes = ones * _LISTED_WORD_VOTES
    added = _UsageCounts(ones, ones, votes, votes * [word == fold(word) for word in listed], zeros, zeros)
    return _FoldedTokens(
        forms + listed, np.append(word_forms, ones > 0), _UsageCounts._make(map(np.append, usage, added))
    )


def _choose_tokens(tokens: _FoldedTokens, size: int, min_count: int) -> tuple[list[int], list[int]]:
    """Returns the chosen symbols (tokens that are not words), and the chosen words in search order."""
    counts = tokens.usage.counts
    is_eligible = (counts >= min_count) & [token not in (BOUNDARY, UNKNOWN) for token in tokens.folded]
    # The count is multiplied by the dispersion, as a word that many texts use is worth more than a name that
    # one text repeats.
    ranked = np.argsort(-counts * tokens.usage.parts, kind="stable")
    ranked = ranked[is_eligible[ranked]]
    symbols = ranked[~tokens.is_word[ranked]][:_MAX_SYMBOLS].tolist()
    words = ranked[tokens.is_word[ranked]][:size].tolist()
    if not words:
        has_words = counts[tokens.is_word].any()
        cause = f"no word is seen {min_count} times" if has_words else "the input has no prose"
        raise BuildError(f"nothing to build from: {cause}")
    return symbols, sorted(words, key=lambda at: (search_key(tokens.folded[at]), tokens.folded[at]))


def _word_stats(tokens: _FoldedTokens, sources_of_forms: Ints) -> dict[str, WordStats]:
    """Returns what a reviewer is told about each word."""
    sources = np.zeros(len(tokens.folded), int)
    np.maximum.at(sources, tokens.of_form, sources_of_forms)
    columns = tokens.usage.counts.tolist(), tokens.lower_shares.tolist(), sources.tolist(), tokens.spellings
    rows = zip(tokens.folded, map(WordStats, *columns), strict=True)
    return dict(compress(rows, tokens.is_word))


def _replace(form: str, replacements: Mapping[str, str]) -> str:
    """Returns the form to count in place of `form`, with the same capitalization."""
    replacement = replacements.get(form) or replacements.get(fold(form))
    if replacement is None:
        return form
    if replacement == UNKNOWN or form.islower():
        return replacement
    return replacement.upper() if form.isupper() else capitalize(replacement)


def _count_usage(
    stream: Stream, word_forms: Flags, capitals: Flags
) -> tuple[_UsageCounts, Ints, dict[int, int]]:
    """Reads the stream once.

    Returns the usage of each form, the number of input files that have each form, and the number of words in
    each input file.
    """
    weights = np.array([capital_weight(form) for form in stream.forms])
    continues_sentence = word_forms & ~capitals
    continues_sentence[[at for form in (NUMBER, ",") if (at := stream.forms.get(form))]] = True
    usage, words = _UsageCounts(*np.zeros((len(_UsageCounts._fields), len(stream.forms)))), dict[int, int]()
    sources, last_source = np.zeros(len(stream.forms), int), np.full(len(stream.forms), -1)
    for source, packed in stream:
        tokens = packed.astype(np.intp)
        np.add.at(usage.counts, tokens[1:], 1.0)
        # NumPy applies an indexed `+=` once for each distinct index, so these count parts and files.
        usage.parts[tokens] += 1
        sources[tokens[last_source[tokens] != source]] += 1
        last_source[tokens] = source
        capitalized = np.flatnonzero(capitals[tokens])
        np.add.at(usage.votes, tokens[capitalized], weights[tokens[capitalized - 1]])
        stops = np.flatnonzero(tokens == stream.forms.get(".", -1))
        np.add.at(usage.before_stop, tokens[stops - 1], 1.0)
        np.add.at(usage.before_inner_stop, tokens[stops[continues_sentence[tokens[stops + 1]]] - 1], 1.0)
        words[source] = words.get(source, 0) + int(np.count_nonzero(word_forms[tokens]))
    usage.votes[~capitals] = usage.lower_votes[~capitals] = usage.counts[~capitals]
    return usage, sources, words
