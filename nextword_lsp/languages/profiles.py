"""Gives the likelihood of a word in each language, without opening any model. `emission.py` builds on it.

A language's profile is a unigram model of its commonest words, which backs off to a character trigram
model. The profiles are one SQLite file, in which each probability is stored as a cost of one byte:

- `words` has, for each word, pairs of a language's number and the cost of the word in that language;
- `letters` has, for each character n-gram, the cost of its last letter in every language;
- `languages` has each language's code and, by length, the share of its running words that are not listed.
"""

import weakref
from functools import cache, lru_cache
from math import exp, log
from pathlib import Path

import numpy as np

from nextword_lsp.languages import location
from nextword_lsp.model.format import Floats
from nextword_lsp.model.reader import connect, reporting_damage

STEPS_PER_NAT = 16  # A cost is a negative log probability, in units of 1/16 nat.
LONGEST_LENGTH = 14  # In letters. Longer words share the statistics of this length.
UNSEEN_LETTER = 1e-6  # The probability of a letter that a language does not use.
_LENGTH_OF_UNFINISHED = 8  # The length, in letters, that is assumed for a word that is still being typed.
_WORDS_BETWEEN = "select costs from words where key between ? and ?"
_CACHED_TRIGRAMS = 2048
_SQLITE_CACHE_KB = 64


class Profiles:
    """The profiles of the shipped languages. Any method may raise `ModelError`."""

    def __init__(self, path: Path) -> None:
        self._path, self._database = path, connect(path)
        weakref.finalize(self, self._database.close)
        with reporting_damage(path):
            self._database.execute(f"pragma cache_size = -{_SQLITE_CACHE_KB}")
            rows = self._database.execute("select code, unlisted from languages order by number").fetchall()
            self.codes: list[str] = [code for code, _ in rows]
            self._unlisted = np.exp(np.array([list(costs) for _, costs in rows]).T / -STEPS_PER_NAT)
        self._unseen = bytes([round(-log(UNSEEN_LETTER) * STEPS_PER_NAT)] * len(self.codes))
        self._letter_costs = lru_cache(maxsize=_CACHED_TRIGRAMS)(self._find_letter_costs)

    def probabilities(self, folded: str, may_go_on: bool = False) -> tuple[Floats, Floats]:
        """Returns a word's probability in each language, and its probability under the letter model alone.

        With `may_go_on`, they are the probabilities that a word starts with these letters.
        """
        key = folded.casefold().removesuffix("'")  # The profiles' source, wordfreq, has "strasse" and "l".
        trigrams, last_key = trigrams_of(key), key
        if may_go_on:
            trigrams, last_key = trigrams[:-1], key + "\U0010ffff"
        with reporting_damage(self._path):
            costs = np.frombuffer(b"".join(map(self._letter_costs, trigrams)), np.uint8)
            by_letters = np.exp(costs.reshape(-1, len(self.codes)).sum(axis=0) / -STEPS_PER_NAT)
            length = _LENGTH_OF_UNFINISHED if may_go_on else min(len(key), LONGEST_LENGTH)
            by_word = by_letters * self._unlisted[length]
            for (listed,) in self._database.execute(_WORDS_BETWEEN, (key, last_key)):
                for language, cost in zip(listed[::2], listed[1::2], strict=True):
                    by_word[language] += exp(cost / -STEPS_PER_NAT)
        return by_word, by_letters

    def _find_letter_costs(self, ngram: str) -> bytes:
        """Returns the cost of an n-gram's last letter in each language, backing off to shorter n-grams."""
        if not ngram:
            return self._unseen
        row = self._database.execute("select costs from letters where key = ?", (ngram,)).fetchone()
        return row[0] if row else self._find_letter_costs(ngram[1:])


@cache
def shipped_profiles() -> Profiles:
    return Profiles(location.PROFILES)


def trigrams_of(word: str) -> list[str]:
    """Returns a trigram for each letter, and one for the end of the word."""
    padded = f"  {word} "
    return [padded[at : at + 3] for at in range(len(word) + 1)]
