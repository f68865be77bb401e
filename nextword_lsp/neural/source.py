"""The pretrained network as a source.

It predicts subword tokens ("pieces"), and most words are one piece. So one answer scores every word of the
lexicon: each piece's probability is shared among the words that start with it, by their scores in the mix.
When the typed letters point to a word of several pieces, the network is also asked what follows that word's
first piece, its stem, which tells "scream|ed" from "scream|s". Words that the lexicon lacks, or that have no
score, are never put forward.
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
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID
from nextword_lsp.neural.first_subwords import FirstSubwords, SubwordPredictor, WordSubwords
from nextword_lsp.neural.format import NO_SUBWORD
from nextword_lsp.ranking.evidence import NETWORK, PROBABILITY_SCALE, Evidence, Table
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.text.masking.unlabelled import without_secrets

_SHARE = 0.65  # of the mix
# How often a word that is usually in lower case has a capital: after another capital, and after lower case.
_CAPITALS_IN_A_TITLE = 0.3
_STRAY_CAPITALS = 0.02
# The network takes the full stop of an inline note for that of the sentence around it.
_ENDS_AN_ASIDE = re.compile(r"[.?!][\]}] ?\Z")
_TINY = 1e-30
# A word's share of the candidates from which its second piece is worth a step of the network. Tuned on
# recordings of real writers.
_WORTH_A_STEP = 0.1


class Stem(NamedTuple):
    """The first piece of a word that has more."""

    subword: int
    text: str


class Answer(NamedTuple):
    """The probability of each piece to come next at the start of a word, and perhaps after one stem too."""

    first: Floats
    stem: Stem | None = None
    after_stem: Floats | None = None


class NetworkSource:
    def __init__(self, network: SubwordPredictor, lexicon: Lexicon) -> None:
        self._network, self.first_subwords = network, FirstSubwords(network, lexicon)
        self._deadline, self._is_resting = 0.0, False
        self.is_pending = False  # whether an answer has come too late since `allow`

    def allow(self, seconds: float) -> None:
        """Sets how long the network may be waited for, from now and in all."""
        self._deadline, self.is_pending = time.monotonic() + seconds, False

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Within the block, it is not asked."""
        self._is_resting = True
        try:
            yield
        finally:
            self._is_resting = False

    def read_ahead(self, cursor: Cursor, word: str) -> None:
        """Starts on the text that the writer will have if they finish this word."""
        self._network.next_subwords(_text_with(word, cursor), 0)

    def read_phrase(self, cursors: Sequence[Cursor]) -> None:
        """Has the answers at each word of a drafted phrase worked out in one pass."""
        self._network.prepare(list(map(text_of, cursors)), self._seconds_left())

    def answer_for(self, cursor: Cursor, model: LinkedModel) -> Answer | None:
        """None if the network does not answer in time."""
        self.first_subwords.send_new_words(model)
        first = self._ask(text_of(cursor))
        return None if first is None else Answer(first)

    def stem_among(self, candidates: Candidates, cursor: Cursor, model: LinkedModel) -> Stem | None:
        """That of the best candidate of several pieces, if it is likely enough."""
        subwords, is_capitalized = self._subwords_at(cursor), cursor.typed[:1].isupper()
        for word in candidates.words[candidates.scores >= _WORTH_A_STEP * candidates.total].tolist():
            at = int(is_capitalized), word
            if word < subwords.first.shape[1] and subwords.second[at] != NO_SUBWORD:
                spelling = self.first_subwords.spelling(word, is_capitalized, model)
                return Stem(subwords.first.item(at), spelling[: subwords.letters[at]])
        return None

    def continued(self, answer: Answer, stem: Stem, cursor: Cursor) -> Answer | None:
        """The answer with what follows the stem. None if the network does not give that in time."""
        after_stem = self._ask(_text_with(stem.text, cursor))
        return None if after_stem is None else Answer(answer.first, stem, after_stem)

    def _ask(self, text: str) -> Floats | None:
        if self._is_resting:
            return None
        answer = self._network.next_subwords(text, self._seconds_left())
        self.is_pending |= answer is None
        return answer

    def _subwords_at(self, cursor: Cursor) -> WordSubwords:
        return self.first_subwords.subwords(after_space=cursor.line.endswith(" "))

    def _seconds_left(self) -> float:
        return max(0, self._deadline - time.monotonic())

    def evidence(self, answer: Answer, cursor: Cursor, mix: Mix) -> Evidence:
        before = mix.scores / mix.scores.sum()
        chances, subwords = self._word_starts(answer, cursor)
        lower, capitalized = self._share_out(chances, subwords[:, : len(before) - 1], before, cursor)
        probabilities = lower + capitalized
        unclaimed = max(0.0, 1 - float(probabilities.sum()))
        probabilities[UNKNOWN_ID] += unclaimed

        amounts = {
            "probability": Table(probabilities, scale=PROBABILITY_SCALE),
            "probability in lower case": Table(lower, scale=PROBABILITY_SCALE),
            "probability with a capital": Table(capitalized, scale=PROBABILITY_SCALE),
            "first piece in lower case": Table(chances, subwords[0], PROBABILITY_SCALE),
            "first piece with a capital": Table(chances, subwords[1], PROBABILITY_SCALE),
            "mix without it": Table(before, scale=PROBABILITY_SCALE),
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
        worth = {"probability": mix.give_share(probabilities, 1, _SHARE)}
        # Markdown says where a block starts, and the network only guesses.
        knows_cases = cursor.last_words[-1] != BOUNDARY_ID and not _ENDS_AN_ASIDE.search(cursor.line)
        return Evidence(
            NETWORK, NETWORK, {**amounts}, facts, worth, (lower, capitalized) if knows_cases else None
        )

    def _word_starts(self, answer: Answer, cursor: Cursor) -> tuple[Floats, Ints]:
        """The probabilities of the ways in which a word can start, and the index of each word's among them.

        The stem together with each second piece counts as one more first piece.
        """
        subwords = self._subwords_at(cursor)
        if answer.stem is None or answer.after_stem is None:
            return answer.first, subwords.first
        seconds = answer.after_stem.copy()
        seconds[NO_SUBWORD] = max(0, 1 - seconds[self.first_subwords.continuations].sum())  # the word ends
        chances = np.concatenate([answer.first, answer.first[answer.stem.subword] * seconds])
        has_stem = subwords.first == answer.stem.subword
        return chances, np.where(has_stem, len(answer.first) + subwords.second, subwords.first)

    def _share_out(self, answer: Floats, subwords: Ints, before: Floats, cursor: Cursor) -> Floats:
        """Each word's probability, in a row for lower case and one for a capital."""
        words = subwords.shape[1]
        lower_shares = self.first_subwords.lower_shares[:words]
        claims = before[:words] * np.stack([lower_shares, 1 - lower_shares * (1 - _capital_rate(cursor))])
        claimed = np.bincount(subwords.ravel(), claims.ravel(), len(answer)) + _TINY
        shares = np.zeros((2, len(before)), np.float32)
        np.multiply(claims, (answer / claimed).astype(np.float32).take(subwords), out=shares[:, :words])
        return shares


def _capital_rate(cursor: Cursor) -> float:
    [(word, is_capitalized)] = cursor.tokens[-1:].pairs()
    if not cursor.lexicon.is_word(word) and cursor.lexicon.folded(word) != ",":
        return 1  # a sentence may start here
    return _CAPITALS_IN_A_TITLE if is_capitalized else _STRAY_CAPITALS


def _text_with(word: str, cursor: Cursor) -> str:
    return text_of(cursor) + " " * cursor.line.endswith(" ") + word


def text_of(cursor: Cursor) -> str:
    """What the network is shown. The space before a word belongs to that word's first piece."""
    return without_secrets(cursor.above) + without_secrets(cursor.line).removesuffix(" ")
