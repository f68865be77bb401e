"""Builds the language profiles, by which the server and the builder identify the language of a text.

They come from wordfreq's word lists alone, so rebuilding a model does not change them.
`nextword_lsp/languages/profiles.py` reads them, and describes the tables.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log, sqrt
from pathlib import Path

import click
from sqlite_utils import Database
from wordfreq import get_frequency_dict

from model_build.command import builder_command, user_path
from model_build.languages.words import WORDFREQ_CODES
from nextword_lsp.languages.location import PROFILES
from nextword_lsp.languages.names import NAMES
from nextword_lsp.languages.profiles import LONGEST_LENGTH, STEPS_PER_NAT, UNSEEN_LETTER, trigrams_of
from nextword_lsp.text.tokens import is_term, is_word

_LEAST_FREQUENCY = 1e-5  # of a listed word. Each language has 7,000 to 12,000 such words
_LEAST_SHARE = 2e-5  # of a language's letters. An n-gram that is rarer in every language is left out
_BACKOFF = 0.15  # the weight of the next lower order in the letter model
_TOPIC_FACTOR = 2  # text on one subject has this many times the unlisted words that text in general has
_UNCOUNTED_SHARE = 0.005  # the share of words, of any length, that are typos or too rare for wordfreq


class _CharacterTrigrams:
    """An interpolated character trigram model (Jelinek-Mercer) of the words of one language."""

    def __init__(self, frequencies: Mapping[str, float]) -> None:
        trigrams = defaultdict[str, float](float)
        for word, frequency in frequencies.items():
            weight = sqrt(frequency)  # The model is mostly asked about rare words, so common ones are damped.
            for trigram in trigrams_of(word):
                trigrams[trigram] += weight
        total = sum(trigrams.values())
        self.shares, self._contexts = defaultdict[str, float](float), defaultdict[str, float](float)
        for trigram, weight in trigrams.items():
            for ngram in (trigram, trigram[1:], trigram[2:]):
                self.shares[ngram] += weight / total
                self._contexts[ngram[:-1]] += weight / total

    def probability(self, ngram: str) -> float:
        """Returns the probability of the n-gram's last letter after the others."""
        if not ngram:
            return UNSEEN_LETTER
        lower = self.probability(ngram[1:])
        if not (context := self._contexts.get(ngram[:-1])):
            return lower
        return (1 - _BACKOFF) * self.shares.get(ngram, 0) / context + _BACKOFF * lower


def write_profiles(codes: Sequence[str], output: Path) -> None:
    """Writes the word costs, letter costs and unlisted shares of these languages to one database."""
    words, letter_models, languages = defaultdict[str, bytes](bytes), [], []
    for number, code in enumerate(codes):
        frequencies = _frequencies(code)
        for word, frequency in frequencies.items():
            if frequency >= _LEAST_FREQUENCY:
                words[word] += bytes([number, _cost(frequency)])
        letter_models.append(_CharacterTrigrams(frequencies))
        languages.append((number, code, bytes(map(_cost, _unlisted_shares(frequencies)))))
    ngrams = {
        ngram for model in letter_models for ngram, share in model.shares.items() if share > _LEAST_SHARE
    }
    letters = {ngram: bytes(_cost(model.probability(ngram)) for model in letter_models) for ngram in ngrams}

    database = Database(output, recreate=True)
    with database.conn:
        database.execute("create table languages (number integer primary key, code text, unlisted blob)")
        database.conn.executemany("insert into languages values (?, ?, ?)", languages)
        for table, rows in {"words": words, "letters": letters}.items():
            database.execute(f"create table {table} (key text primary key, costs blob) without rowid")
            database.conn.executemany(f"insert into {table} values (?, ?)", sorted(rows.items()))
    database.vacuum()
    database.close()


def _frequencies(code: str) -> dict[str, float]:
    # Only the small lists exist for every language. They end at one use in a million words.
    listed = get_frequency_dict(WORDFREQ_CODES.get(code, code), "small")
    return {word: frequency for word, frequency in listed.items() if is_word(word) and not is_term(word)}


def _unlisted_shares(frequencies: Mapping[str, float]) -> Iterator[float]:
    """Yields, for each length of word, the share of running words that the profile does not list."""
    all_words, unlisted = Counter[int](), Counter[int]()
    for word, frequency in frequencies.items():
        length, uses = min(len(word), LONGEST_LENGTH), round(frequency * 1e8)
        all_words[length] += uses
        unlisted[length] += uses * (frequency < _LEAST_FREQUENCY)
    for length in range(LONGEST_LENGTH + 1):
        yield min(1, _UNCOUNTED_SHARE + _TOPIC_FACTOR * unlisted[length] / (all_words[length] + 1))


def _cost(probability: float) -> int:
    """Returns the negative log probability, quantized to one byte."""
    return min(255, round(-log(probability) * STEPS_PER_NAT))


@builder_command
@click.option("-o", "--output", type=user_path, default=str(PROFILES), metavar="FILE")
def main(output: Path) -> None:
    """Build the profiles of all shipped languages."""
    write_profiles(list(NAMES), output)


if __name__ == "__main__":
    main()
