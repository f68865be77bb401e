"""All that is known of the word after one context. It is made once, and serves each of its letters."""

from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.document import RECENT_TOKENS
from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.lexicon import SPELLING_BITS, Lexicon
from nextword_lsp.model.format import Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.ranking.evidence import gather
from nextword_lsp.ranking.features import Describer, Description
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.ranking.spelling import Speller
from nextword_lsp.text.casing import Capitals


class Learned(NamedTuple):
    document: TextIndex
    workspace: TextIndex


class Context(NamedTuple):
    tokens: bytes  # up to the word being typed
    learned: Learned | None = None


class Prediction:
    def __init__(self, model: Model, lexicon: Lexicon, context: Context, blocked: Ints) -> None:
        self.learned = learned = context.learned
        self.tokens: Ints = np.frombuffer(context.tokens or bytes(4), np.uint32)[-RECENT_TOKENS:]
        self.matched = model.match(lexicon.for_model((self.tokens[-model.order :] >> SPELLING_BITS).tolist()))
        testimonies = gather(lexicon, self.tokens, self.matched, *learned) if learned else []
        self.mix = Mix(lexicon, model.distribution(self.matched), learned or (), testimonies, blocked)
        self.speller = Speller(model, lexicon, self.matched, self.tokens, learned or ())
        self._describer = Describer(model, lexicon, self.mix, testimonies) if learned else None

    def describe(self, candidates: Candidates, typed: str) -> Description:
        assert self._describer, "the ranker is only used with learning"
        return self._describer.describe(candidates, typed, self.speller.capitals is not Capitals.AS_SPELLED)

    def is_one_off(self, word: int) -> bool:
        """Whether the writer has used it exactly once."""
        if not self.learned:
            return False
        in_document, in_workspace = (index.count(word)[0] for index in self.learned)
        if in_document + in_workspace > 1:
            return False
        return in_workspace + max(in_document, len(self.speller.recent_uses(word))) == 1
