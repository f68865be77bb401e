"""The pretrained network as a source.

It predicts pieces of words, and most words are one piece. So one answer scores every word of the lexicon:
each piece's probability is shared among the words that start with it, by their scores in the mix. Words
that the lexicon lacks, or that have no score, are never put forward.
"""

import re
import time
from math import log, log1p

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import UNKNOWN_ID
from nextword_lsp.neural.first_pieces import FirstPieces, PiecePredictor
from nextword_lsp.privacy.strings import without_secrets
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.evidence import NETWORK, PROBABILITY_SCALE, Evidence, Table
from nextword_lsp.ranking.mix import Mix

_SHARE = 0.65  # of the mix
# How often a word that is usually in lower case has a capital: after another capital, and after lower case.
_CAPITALS_IN_A_TITLE = 0.3
_STRAY_CAPITALS = 0.02
# The network takes the full stop of an inline note for that of the sentence around it.
_ENDS_AN_ASIDE = re.compile(r"[.?!][\]}] ?\Z")
_TINY = 1e-30


class NetworkSource:
    name = origin = NETWORK

    def __init__(self, network: PiecePredictor, lexicon: Lexicon) -> None:
        self._network, self._lexicon = network, lexicon
        self._first_pieces = FirstPieces(network, lexicon)
        self._deadline = 0.0
        self._answer: Floats | None = None
        self.is_pending = False

    def allow(self, seconds: float) -> None:
        """Sets how long the network may be waited for, from now and in all."""
        self._deadline = time.monotonic() + seconds

    def read_ahead(self, context: Context, word: str) -> None:
        """Starts on the text that the writer will have if they finish this word."""
        self._network.next_pieces(text_of(context) + " " * context.line.endswith(" ") + word, 0)

    def is_present(self, context: Context) -> bool:
        if not context.learned:
            return False
        self._first_pieces.send_new_words()
        self._answer = self._network.next_pieces(text_of(context), max(0, self._deadline - time.monotonic()))
        self.is_pending = self._answer is None
        return self._answer is not None

    def consult(self, context: Context, mix: Mix) -> Evidence:
        """Of the context that was last found to be present."""
        assert self._answer is not None
        answer, before = self._answer, mix.scores / mix.scores.sum()
        pieces = self._first_pieces.pieces(after_space=context.line.endswith(" "))
        lower, raised = self._share_out(answer, pieces, before, context)
        lower_pieces, raised_pieces = pieces[:, len(self._first_pieces.respelled) :]
        probabilities = lower + raised
        unclaimed = max(0.0, 1 - float(probabilities.sum()))
        probabilities[UNKNOWN_ID] += unclaimed

        amounts = {
            "probability": Table(probabilities, scale=PROBABILITY_SCALE),
            "probability in lower case": Table(lower, scale=PROBABILITY_SCALE),
            "probability with a capital": Table(raised, scale=PROBABILITY_SCALE),
            "first piece in lower case": Table(answer, lower_pieces, PROBABILITY_SCALE),
            "first piece with a capital": Table(answer, raised_pieces, PROBABILITY_SCALE),
            "mix without it": Table(before, scale=PROBABILITY_SCALE),
        }
        facts = {
            "likeliest piece": log(float(answer.max())),
            "spread": -log(float(answer @ answer)),
            "unclaimed": unclaimed,
            "share of the symbols": float(probabilities[: self._lexicon.vocabulary.first_word].sum()),
            "share with a capital": float(raised.sum()),
            "text read": log1p(len(context.above) + len(context.line)),
        }
        worth = {"probability": mix.give_share(probabilities, 1, _SHARE)}
        cases = None if _ENDS_AN_ASIDE.search(context.line) else (Table(lower), Table(raised))
        return Evidence({**amounts}, facts, worth, cases)

    def _share_out(self, answer: Floats, pieces: Ints, before: Floats, context: Context) -> Floats:
        """Each word's probability, in a row for lower case and one for a capital."""
        respelled = self._first_pieces.respelled
        scores = np.concatenate([before[respelled], before[:-1]])[: pieces.shape[1]]
        lower_shares = self._first_pieces.lower_shares[: len(scores)]
        raised_shares = 1 - lower_shares * (1 - self._capital_rate(context))
        claims, pieces = scores * np.stack([lower_shares, raised_shares]), pieces[:, : len(scores)]
        claimed = np.bincount(pieces.ravel(), claims.ravel(), len(answer)) + _TINY
        by_form = np.zeros((2, len(respelled) + len(before)), np.float32)
        np.multiply(claims, (answer / claimed).astype(np.float32).take(pieces), out=by_form[:, : len(scores)])
        by_word = by_form[:, len(respelled) :]
        by_word[:, respelled] += by_form[:, : len(respelled)]
        return by_word

    def _capital_rate(self, context: Context) -> float:
        last = context.tokens[-1:]
        word = last.words().item()
        if not self._lexicon.is_word(word) and self._lexicon.folded(word) != ",":
            return 1  # a sentence may start here
        return _CAPITALS_IN_A_TITLE if last.have_capitals().item() else _STRAY_CAPITALS


def text_of(context: Context) -> str:
    """What the network is shown. The space before a word belongs to that word's first piece."""
    return without_secrets(context.above) + without_secrets(context.line).removesuffix(" ")
