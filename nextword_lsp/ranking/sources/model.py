"""The n-gram model as a source. Other code asks it about n-grams, and never holds the model's matches."""

from collections.abc import Iterator, Sequence
from math import log1p

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.learning.shapes import ENDING, ENDINGS
from nextword_lsp.learning.tally import NOTHING, Tally
from nextword_lsp.model.reader import Followers, Match, Model
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.evidence import MODEL, PROBABILITY_SCALE, Evidence, Table
from nextword_lsp.ranking.mix import Mix

_CONTEXT_LENGTHS = (1, 2, 3, 4)
_ENDING_LENGTHS = (1, 2)
_LARGEST_BACKOFF = 2  # some methods give any weight to a context that leaves nothing over
_ENDING_SCALE = 10  # the amount of an ending that is as common here as anywhere


class ModelSource:
    name = origin = MODEL

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon
        is_hidden_word = model.vocabulary.hidden.copy()
        is_hidden_word[: model.vocabulary.first_word] = False
        self._hidden = is_hidden_word.nonzero()[0]
        self._traits = {
            "probability alone": Table(
                np.append(model.unigrams.probabilities * ~is_hidden_word, np.float32(0)),
                scale=PROBABILITY_SCALE,
            ),
            "count": Table(np.append(model.unigrams.counts * ~is_hidden_word, np.int32(0))),
            "lower-case share": Table(np.append(model.vocabulary.lower_shares, np.float32(0))),
        }

    def is_present(self, context: Context) -> bool:
        return True

    def consult(self, context: Context, mix: Mix) -> Evidence:
        matched = self._match(context.tokens)
        scores = np.append(self._model.distribution(matched), np.float32(0))
        scores[self._hidden] = 0
        worth = {"probability": mix.add(scores)}
        amounts: dict[str, Tally | Table] = {"probability": Table(scores, scale=PROBABILITY_SCALE)}
        facts: dict[str, float] = {}
        if not context.learned:
            return Evidence(amounts, facts, worth)  # there is no ranking to do
        amounts |= self._traits
        by_length = dict(enumerate(matched, 1))
        for length in _CONTEXT_LENGTHS:
            found = by_length.get(length)
            amounts[f"count after {length}"] = Tally(found.words, found.counts) if found else NOTHING
            facts[f"words after {length}"] = log1p(len(found.words)) if found else 0
            facts[f"backoff after {length}"] = min(found.backoff, _LARGEST_BACKOFF) if found else 1
        for length in _ENDING_LENGTHS:
            amounts[f"ending after {length}"] = self._endings(by_length.get(length))
        return Evidence(amounts, facts, worth)

    def look_up(self, before: Tokens, word: int) -> Match:
        """The longest n-gram that ends in one of the model's words."""
        return self._model.look_up(self._match(before), word)

    def ngrams(self, before: Tokens, words: Sequence[int]) -> Iterator[tuple[str, int]]:
        """For each word, that n-gram as text, and its count."""
        lexicon, matched = self._lexicon, self._match(before)
        context = lexicon.for_model(before[-self._model.order :].words().tolist())
        for word in lexicon.for_model(words):
            match = self._model.look_up(matched, word)
            yield " ".join(map(lexicon.folded, [*context, word][-match.order :])), match.times_seen

    def _match(self, before: Tokens) -> list[Followers]:
        words = [word for word, _ in before[-self._model.order :].pairs()]
        return self._model.match(self._lexicon.for_model(words))

    def _endings(self, followers: Followers | None) -> Table:
        """Endings stand in for grammar: after "has been", more than the usual share of words end in -ed."""
        words, endings = followers.words if followers else NOTHING.words, self._lexicon.shapes[ENDING]
        seen = np.bincount(endings.take(words), minlength=ENDINGS)
        expected = self._lexicon.ending_shares * len(words)
        return Table((seen + 0.5) / (expected + 0.5), endings, _ENDING_SCALE)
