"""Stage 2: chooses the words, and learns their capitals and which of them are abbreviations."""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from model_build.corpus.blocklist import choose_blocklist, read_blocklist
from model_build.corpus.cleaning import Reviewer, Uses
from model_build.corpus.tokenize import Stream
from model_build.options import BuildError, Options
from nextword_lsp.model.format import Flags, Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID, Vocabulary, abbreviate
from nextword_lsp.text.casing import capital_weight
from nextword_lsp.text.tokens import BOUNDARY, NUMBER, UNKNOWN, capitalize, fold, search_key

_MOST_SYMBOLS = 100
# A word seen only at the start of a sentence may be a name or not: it stays as seen, and typing decides.
_FEW_VOTES = 0.15
_UNDECIDED_SHARE = 0.4
_VOTES_OF_A_LISTING = 0.5
_LEAST_SHARE_OF_A_SPELLING = 0.01
# An abbreviation often has a full stop, and most of those stand inside a sentence.
_STOP_SHARE = 0.3
_INNER_STOP_SHARE = 0.6


class Numbering(NamedTuple):
    """The vocabulary, and for each form of the stream its place there."""

    vocabulary: Vocabulary
    words: Ints
    capitals: Flags
    words_per_source: dict[int, int]
    language: str | None
    frequencies: Floats  # of each word in the language at large, or 0 where that is not known


class _Usage(NamedTuple):
    """Sums for each form, or for each token."""

    counts: Floats
    spread: Floats  # in how many parts of the stream it is seen
    votes: Floats  # its uses, less those whose capital may be the sentence's
    lower_votes: Floats
    before_stop: Floats
    before_inner_stop: Floats  # a full stop with lower case or a number after it


class _Tokens:
    """The forms of a stream, grouped by what they count as. The boundary is token 0."""

    def __init__(self, forms: list[str], word_forms: Flags, usage: _Usage) -> None:
        numbers: dict[str, int] = {}
        self.of_form: Ints = np.array([numbers.setdefault(fold(form), len(numbers)) for form in forms])
        self.folded = list(numbers)
        self.usage = _Usage._make(np.bincount(self.of_form, sums) for sums in usage)
        self.is_word: Flags = np.bincount(self.of_form, word_forms) > 0
        self.lower_shares = self.usage.lower_votes / np.maximum(self.usage.votes, 1e-9)
        self.lower_shares[(self.usage.votes < _FEW_VOTES) & (self.lower_shares == 0)] = _UNDECIDED_SHARE

        self.spellings = self.folded.copy()
        capital_votes = usage.votes - usage.lower_votes
        is_usual = capital_votes >= _LEAST_SHARE_OF_A_SPELLING * self.usage.votes[self.of_form]
        by_votes = np.argsort(capital_votes, kind="stable")
        for form in by_votes[is_usual[by_votes]].tolist():
            self.spellings[self.of_form.item(form)] = forms[form]

    def abbreviations(self) -> Flags:
        usage = self.usage
        has_stop = usage.before_stop > _STOP_SHARE * usage.counts
        goes_on = usage.before_inner_stop > np.maximum(_INNER_STOP_SHARE * usage.before_stop, 1)
        found: Flags = self.is_word & has_stop & goes_on
        return found


def choose_vocabulary(stream: Stream, options: Options, min_count: int, reviewer: Reviewer) -> Numbering:
    forms, word_forms = list(stream.forms), stream.word_forms()
    capitals = np.array([form != fold(form) for form in forms])
    usage, sources, words_per_source = _measure(stream, word_forms, capitals)
    review = reviewer(_describe_words(_Tokens(forms, word_forms, usage), sources))
    if options.clean:
        forms = [_replace(form, review.replacements) for form in forms]
    tokens = _with_listed(forms, word_forms, usage, list(review.frequencies))

    symbols, words = _choose_tokens(tokens, options.vocabulary_size(), min_count)
    chosen = np.array([0, 0, *symbols, *words])  # the boundary stands in for the unknown token's traits
    names = [BOUNDARY, UNKNOWN, *(tokens.folded[at] for at in symbols)]
    keys = names + [search_key(tokens.folded[at]) for at in words]
    spellings = names + [tokens.spellings[at] for at in words]
    is_blocked = read_blocklist(choose_blocklist(options, review.language))
    hidden = np.array([True] * len(names) + [is_blocked(tokens.folded[at]) for at in words])
    vocabulary = Vocabulary(
        keys,
        list(map(abbreviate, spellings, keys)),
        len(names),
        tokens.lower_shares[chosen],
        hidden,
        tokens.abbreviations()[chosen],
    )
    word_of = np.full(len(tokens.folded), UNKNOWN_ID, np.uint32)
    word_of[chosen[2:]] = np.arange(2, len(chosen))
    word_of[0] = BOUNDARY_ID
    seen, listed = np.split(word_of[tokens.of_form], [len(forms)])
    frequencies = np.bincount(listed, list(review.frequencies.values()), len(chosen)).astype(float)
    return Numbering(vocabulary, seen, capitals, words_per_source, review.language, frequencies)


def _with_listed(forms: list[str], word_forms: Flags, usage: _Usage, listed: list[str]) -> _Tokens:
    """A listed word counts as seen once more, in its listed case."""
    once, never = np.ones(len(listed)), np.zeros(len(listed))
    votes = once * _VOTES_OF_A_LISTING
    more = _Usage(once, once, votes, votes * [word == fold(word) for word in listed], never, never)
    return _Tokens(forms + listed, np.append(word_forms, once > 0), _Usage._make(map(np.append, usage, more)))


def _choose_tokens(tokens: _Tokens, size: int, min_count: int) -> tuple[list[int], list[int]]:
    """The symbols, and the words in search order."""
    counts = tokens.usage.counts
    is_eligible = (counts >= min_count) & [token not in (BOUNDARY, UNKNOWN) for token in tokens.folded]
    # A word that many texts use is worth more than one text's name or stray.
    ranked = np.argsort(-counts * tokens.usage.spread, kind="stable")
    ranked = ranked[is_eligible[ranked]]
    symbols = ranked[~tokens.is_word[ranked]][:_MOST_SYMBOLS].tolist()
    words = ranked[tokens.is_word[ranked]][:size].tolist()
    if not words:
        has_words = counts[tokens.is_word].any()
        cause = f"no word is seen {min_count} times" if has_words else "the input has no prose"
        raise BuildError(f"nothing to build from: {cause}")
    return symbols, sorted(words, key=lambda at: (search_key(tokens.folded[at]), tokens.folded[at]))


def _describe_words(tokens: _Tokens, sources_of_forms: Ints) -> dict[str, Uses]:
    sources = np.zeros(len(tokens.folded), int)
    np.maximum.at(sources, tokens.of_form, sources_of_forms)
    columns = tokens.usage.counts.tolist(), tokens.lower_shares.tolist(), sources.tolist(), tokens.spellings
    rows = zip(tokens.folded, map(Uses, *columns), strict=True)
    return dict(compress(rows, tokens.is_word))


def _replace(form: str, replacements: Mapping[str, str]) -> str:
    replacement = replacements.get(form) or replacements.get(fold(form))
    if replacement is None:
        return form
    if replacement == UNKNOWN or form.islower():
        return replacement
    return replacement.upper() if form.isupper() else capitalize(replacement)


def _measure(stream: Stream, word_forms: Flags, capitals: Flags) -> tuple[_Usage, Ints, dict[int, int]]:
    """Also the number of sources that use each form, and the number of words in each source."""
    weights = np.array([capital_weight(form) for form in stream.forms])
    continues_sentence = word_forms & ~capitals
    continues_sentence[[at for form in (NUMBER, ",") if (at := stream.forms.get(form))]] = True
    usage, words = _Usage(*np.zeros((len(_Usage._fields), len(stream.forms)))), dict[int, int]()
    sources, last_source = np.zeros(len(stream.forms), int), np.full(len(stream.forms), -1)
    for source, packed in stream:
        tokens = packed.astype(np.intp)
        np.add.at(usage.counts, tokens[1:], 1.0)
        usage.spread[tokens] += 1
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
