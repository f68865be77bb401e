"""Stage 2: chooses the words, and learns their capitals and which of them are abbreviations."""

import fnmatch
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from model_build.corpus.read import Source, read_documents
from model_build.corpus.tokenize import Stream
from model_build.options import BuildError
from nextword_lsp.model.format import Flags, Floats, Ints
from nextword_lsp.model.vocabulary import UNKNOWN_ID, Vocabulary, abbreviate
from nextword_lsp.text.casing import capital_weight
from nextword_lsp.text.tokens import BOUNDARY, NUMBER, UNKNOWN, fold, normalize, search_key

_MOST_SYMBOLS = 100
_COMMON_WORDS = 5000
_TYPOS_ARE_RARER = 200


class Numbering(NamedTuple):
    """The vocabulary, and for each form of the stream its place there."""

    vocabulary: Vocabulary
    words: Ints
    capitals: Flags
    words_per_source: dict[int, int]
    distinct_words: int


class _Usage(NamedTuple):
    """Sums for each form."""

    counts: Floats
    spread: Floats  # in how many parts of the stream it is seen
    votes: Floats
    before_stop: Floats
    before_inner_stop: Floats  # a full stop with lower case or a number after it


def choose_vocabulary(stream: Stream, size: int, min_count: int, blocklist: Path | None) -> Numbering:
    forms, word_forms = list(stream.forms), stream.word_forms()
    numbers: dict[str, int] = {}
    token_of = np.array([numbers.setdefault(fold(form), len(numbers)) for form in forms])
    tokens = list(numbers)
    capitals = np.array([form != tokens[token] for form, token in zip(forms, token_of.tolist(), strict=True)])
    usage, words_per_source = _measure(stream, word_forms, capitals)
    counts, spread, votes, before_stop, before_inner_stop = (np.bincount(token_of, sums) for sums in usage)

    is_word = np.bincount(token_of, word_forms) > 0
    # A word that many texts use is worth more than one text's name or stray.
    ranked = np.argsort(-counts * spread, kind="stable")
    counts[list(_find_typos(numbers, tokens, counts, ranked[:_COMMON_WORDS]))] = 0
    ranked = ranked[(counts[ranked] >= min_count) & (ranked != 0)]
    symbols = ranked[~is_word[ranked]][:_MOST_SYMBOLS].tolist()
    words = sorted(
        ranked[is_word[ranked]][:size].tolist(), key=lambda at: (search_key(tokens[at]), tokens[at])
    )
    if not words:
        cause = f"no word is seen {min_count} times" if counts[is_word].any() else "the input has no prose"
        raise BuildError(f"nothing to build from: {cause}")

    chosen = np.array([0, 0, *symbols, *words])  # the boundary stands in for the unknown token's traits
    keys = [BOUNDARY, UNKNOWN, *(tokens[at] for at in symbols), *(search_key(tokens[at]) for at in words)]
    lower_shares = np.bincount(token_of, usage.votes * ~capitals) / np.maximum(votes, 1e-9)
    # A word seen only at the start of a sentence may be a name or not: it stays as seen, and typing decides.
    lower_shares[(votes < 0.15) & (lower_shares == 0)] = 0.4
    by_votes = np.argsort(usage.votes, kind="stable")
    worth_keeping = capitals & (usage.votes >= 0.01 * votes[token_of])
    best_form = {int(token_of[form]): forms[form] for form in by_votes[worth_keeping[by_votes]].tolist()}
    spellings = keys[: -len(words)] + [best_form.get(at, tokens[at]) for at in words]
    is_blocked = _read_blocklist(blocklist)
    hidden = np.array([True] * (len(keys) - len(words)) + [is_blocked(tokens[at]) for at in words])
    abbreviations = (
        is_word & (before_stop > 0.3 * counts) & (before_inner_stop > np.maximum(0.6 * before_stop, 1))
    )
    vocabulary = Vocabulary(
        keys,
        list(map(abbreviate, spellings, keys)),
        len(keys) - len(words),
        lower_shares[chosen],
        hidden,
        abbreviations[chosen],
    )
    word_of = np.full(len(tokens), UNKNOWN_ID, np.uint32)
    word_of[chosen[2:]], word_of[0] = np.arange(2, len(chosen)), 0
    return Numbering(
        vocabulary, word_of[token_of], capitals, words_per_source, int(counts[is_word].astype(bool).sum())
    )


def _measure(stream: Stream, word_forms: Flags, capitals: Flags) -> tuple[_Usage, dict[int, int]]:
    weights = np.array([capital_weight(form) for form in stream.forms])
    continues_sentence = word_forms & ~capitals
    continues_sentence[[at for form in (NUMBER, ",") if (at := stream.forms.get(form))]] = True
    usage, words = _Usage(*np.zeros((5, len(stream.forms)))), dict[int, int]()
    for source, packed in stream:
        tokens = packed.astype(np.intp)
        np.add.at(usage.counts, tokens[1:], 1.0)
        usage.spread[tokens] += 1
        raised = np.flatnonzero(capitals[tokens])
        np.add.at(usage.votes, tokens[raised], weights[tokens[raised - 1]])
        stops = np.flatnonzero(tokens == stream.forms.get(".", -1))
        np.add.at(usage.before_stop, tokens[stops - 1], 1.0)
        np.add.at(usage.before_inner_stop, tokens[stops[continues_sentence[tokens[stops + 1]]] - 1], 1.0)
        words[source] = words.get(source, 0) + int(np.count_nonzero(word_forms[tokens]))
    usage.votes[~capitals] = usage.counts[~capitals]
    return usage, words


def _find_typos(
    numbers: dict[str, int], tokens: list[str], counts: Floats | Ints, common: Ints
) -> Iterator[int]:
    """Letters swapped, doubled or undoubled, and "dont". Other slips too often make real words."""
    for meant in common.tolist():
        word, slips = tokens[meant], [tokens[meant].replace("'", "")] * tokens[meant].endswith("n't")
        for at in range(1, len(word) - 1) if len(word) > 4 and word.isalpha() else ():
            head, first, second, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
            slips += [
                head + (first if first == second else second + first) + tail,
                head + first + second * 2 + tail,
            ]
        for typo in filter(None, map(numbers.get, slips)):
            if counts[typo] * _TYPOS_ARE_RARER < counts[meant]:
                yield typo


def _read_blocklist(path: Path | None) -> Callable[[str], bool]:
    lines = read_documents(Source(path, path.name), by_line=True) if path else ()
    entries = {fold(entry) for line in lines for entry in normalize(line.text).partition("#")[0].split()}
    patterns = re.compile("|".join(fnmatch.translate(entry) for entry in entries if "*" in entry) or "(?!)")
    return lambda word: word in entries or word.partition("'")[0] in entries or bool(patterns.match(word))
