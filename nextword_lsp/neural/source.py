"""Makes the pretrained network a source of evidence for ranking, like those in `ranking/sources/`.

The network predicts subword tokens, and most words are one token. So one forward pass scores every word of
the lexicon: each token's probability is divided among the words that start with it, in proportion to their
scores in the mix.

When the typed letters point to a word of several tokens, the network is also asked what follows that word's
first token, its "stem". That tells "scream|ed" from "scream|s". Words that the lexicon lacks, or that have no
score in the mix, are never suggested.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import log, log1p
from typing import NamedTuple

import numpy as np

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID
from nextword_lsp.neural.first_subwords import FirstSubwords, SubwordPredictor, WordSubwords
from nextword_lsp.neural.format import NO_SUBWORD
from nextword_lsp.ranking.evidence import NETWORK, PROBABILITY_SCALE, Evidence, Table
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.text.masking.unlabelled import without_secrets

_MIX_WEIGHT = 0.65  # The network's weight in the mix.
# The probability that a normally lower-case word is capitalized, after a capitalized word and after another.
_CAPITAL_RATE_IN_TITLE = 0.3
_CAPITAL_RATE_ELSEWHERE = 0.02
# The network mistakes the full stop in an inline note, such as "[See above.]", for the end of the sentence.
_ENDS_AN_ASIDE = re.compile(r"[.?!][\]}] ?\Z")
_TINY = 1e-30  # Prevents a division by zero.
# A word needs this share of the candidates' total score to be worth a forward pass for its second token. It
# was tuned on recordings of real writers.
_LEAST_SHARE_FOR_STEM = 0.1


class Stem(NamedTuple):
    """The first subword token of a word that has several, with its text."""

    subword: int
    text: str


class Answer(NamedTuple):
    """The network's next-token distribution at the start of a word, and perhaps after one stem too."""

    first: Floats
    stem: Stem | None = None
    after_stem: Floats | None = None


class NetworkSource:
    """Asks the network within a time limit, and turns its answers into evidence about words."""

    def __init__(self, network: SubwordPredictor, lexicon: Lexicon) -> None:
        self._network, self.first_subwords = network, FirstSubwords(network, lexicon)
        self._deadline, self._is_paused = 0.0, False
        self.is_pending = False  # Whether an answer has missed the deadline since `allow` was called.

    def allow(self, seconds: float) -> None:
        """Sets the deadline, in seconds from now, that all the following questions share."""
        self._deadline, self.is_pending = time.monotonic() + seconds, False

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Within this block, `answer_for` and `continued` return None without asking the network."""
        self._is_paused = True
        try:
            yield
        finally:
            self._is_paused = False

    def read_ahead(self, cursor: Cursor, word: str) -> None:
        """Prefetches the answer for the text that the writer will have if they finish this word."""
        self._network.next_subwords(_text_with(word, cursor), 0)

    def read_phrase(self, cursors: Sequence[Cursor]) -> None:
        """Has the answers at all the words of a drafted phrase computed in one forward pass."""
        self._network.prepare(list(map(text_of, cursors)), self._seconds_left())

    def answer_for(self, cursor: Cursor, model: LinkedModel) -> Answer | None:
        """Returns the prediction at the start of the cursor's word, or None if it does not come in time."""
        self.first_subwords.send_new_words(model)
        first = self._ask(text_of(cursor))
        return None if first is None else Answer(first)

    def stem_among(self, candidates: Candidates, cursor: Cursor, model: LinkedModel) -> Stem | None:
        """Returns the stem of the best candidate that has several tokens, if it is likely enough."""
        subwords, is_capitalized = self._subwords_at(cursor), cursor.typed[:1].isupper()
        for word in candidates.words[candidates.scores >= _LEAST_SHARE_FOR_STEM * candidates.total].tolist():
            at = int(is_capitalized), word
            if word < subwords.first.shape[1] and subwords.second[at] != NO_SUBWORD:
                spelling = self.first_subwords.spelling(word, is_capitalized, model)
                return Stem(subwords.first.item(at), spelling[: subwords.letters[at]])
        return None

    def continued(self, answer: Answer, stem: Stem, cursor: Cursor) -> Answer | None:
        """Returns the answer together with the prediction after the stem, or None if that is late."""
        after_stem = self._ask(_text_with(stem.text, cursor))
        return None if after_stem is None else Answer(answer.first, stem, after_stem)

    def _ask(self, text: str) -> Floats | None:
        if self._is_paused:
            return None
        answer = self._network.next_subwords(text, self._seconds_left())
        self.is_pending |= answer is None
        return answer

    def _subwords_at(self, cursor: Cursor) -> WordSubwords:
        return self.first_subwords.subwords(after_space=cursor.line.endswith(" "))

    def _seconds_left(self) -> float:
        return max(0, self._deadline - time.monotonic())

    def evidence(self, answer: Answer, cursor: Cursor, mix: Mix) -> Evidence:
        """Adds the network's word probabilities to the mix, and returns its features for the ranker."""
        prior = mix.scores / mix.scores.sum()
        starts, subwords = self._word_starts(answer, cursor)
        lower, capitalized = self._divide_among_words(starts, subwords[:, : len(prior) - 1], prior, cursor)
        probabilities = lower + capitalized
        unclaimed = max(0.0, 1 - float(probabilities.sum()))
        probabilities[UNKNOWN_ID] += unclaimed

        amounts: dict[str, Tally | Table] = {
            "probability": Table(probabilities, scale=PROBABILITY_SCALE),
            "probability in lower case": Table(lower, scale=PROBABILITY_SCALE),
            "probability with a capital": Table(capitalized, scale=PROBABILITY_SCALE),
            "first piece in lower case": Table(starts, subwords[0], PROBABILITY_SCALE),
            "first piece with a capital": Table(starts, subwords[1], PROBABILITY_SCALE),
            "mix without it": Table(prior, scale=PROBABILITY_SCALE),
        }
        facts = {
            "has answered": 1,
            "likeliest piece": log(float(answer.first.max())),
            "spread": -log(float(answer.first @ answer.first)),
            "unclaimed": unclaimed,
            "share of the symbols": float(probabilities.take([*cursor.lexicon.symbols], mode="clip").sum()),
            "share with a capital": float(capitalized.sum()),
            "text read": log1p(len(cursor.above) + len(cursor.line)),
        }
        worth = {"probability": mix.give_share(probabilities, 1, _MIX_WEIGHT)}
        # At the start of a block, Markdown decides the capitalization better than the network can.
        knows_cases = cursor.last_words[-1] != BOUNDARY_ID and not _ENDS_AN_ASIDE.search(cursor.line)
        return Evidence(
            NETWORK, NETWORK, amounts, facts, worth, (lower, capitalized) if knows_cases else None
        )

    def _word_starts(self, answer: Answer, cursor: Cursor) -> tuple[Floats, Ints]:
        """Returns the probability of each way to start a word, and each word's index among those ways.

        A way is a first token. If the answer has a stem, so is the stem together with each second token.
        """
        subwords = self._subwords_at(cursor)
        if answer.stem is None or answer.after_stem is None:
            return answer.first, subwords.first
        second = answer.after_stem.copy()
        # The word ends after the stem if the next token continues no known word.
        second[NO_SUBWORD] = max(0, 1 - second[self.first_subwords.continuations].sum())
        starts = np.concatenate([answer.first, answer.first[answer.stem.subword] * second])
        has_stem = subwords.first == answer.stem.subword
        return starts, np.where(has_stem, len(answer.first) + subwords.second, subwords.first)

    def _divide_among_words(self, starts: Floats, subwords: Ints, prior: Floats, cursor: Cursor) -> Floats:
        """Divides the probability of each way to start a word among its words, in proportion to `prior`.

        The result has a column for each word, and rows for lower case and capitalized.
        """
        words = subwords.shape[1]
        lower_shares = self.first_subwords.lower_shares[:words]
        weights = prior[:words] * np.stack([lower_shares, 1 - lower_shares * (1 - _capital_rate(cursor))])
        totals = np.bincount(subwords.ravel(), weights.ravel(), len(starts)) + _TINY
        shares = np.zeros((2, len(prior)), np.float32)
        np.multiply(weights, (starts / totals).astype(np.float32).take(subwords), out=shares[:, :words])
        return shares


def _capital_rate(cursor: Cursor) -> float:
    """Returns the probability that a word that is normally in lower case is capitalized here."""
    [(word, is_capitalized)] = cursor.tokens[-1:].pairs()
    if not cursor.lexicon.is_word(word) and cursor.lexicon.folded(word) != ",":
        return 1  # A sentence may start here.
    return _CAPITAL_RATE_IN_TITLE if is_capitalized else _CAPITAL_RATE_ELSEWHERE


def _text_with(word: str, cursor: Cursor) -> str:
    return text_of(cursor) + " " * cursor.line.endswith(" ") + word


def text_of(cursor: Cursor) -> str:
    """Returns the text that the network reads at a cursor, with secrets masked.

    It leaves out the space before the word, because that belongs to the word's first token.
    """
    return without_secrets(cursor.above) + without_secrets(cursor.line).removesuffix(" ")
