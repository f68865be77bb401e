"""The next word after one context: a rough mix of all sources picks candidates, and describes them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.ranking.evidence import Column, from_index, from_model, from_recent
from nextword_lsp.ranking.spelling import Speller
from nextword_lsp.text.casing import Capitals
from nextword_lsp.writer.document import RECENT_TOKENS
from nextword_lsp.writer.index import TextIndex
from nextword_lsp.writer.lexicon import SPELLING_BITS, Lexicon

CANDIDATES = 24
_SCALE = np.float32(1e8)  # brings probabilities to the size of counts
_SORTED_OUTRIGHT = 12_000


class Context(NamedTuple):
    """The indexes are None when nothing is learned."""

    tokens: bytes  # up to the word being typed
    document: TextIndex | None = None
    workspace: TextIndex | None = None


class Candidates(NamedTuple):
    words: Ints
    scores: Floats  # in the mix
    total: float  # of all the words that fit what was typed


class Prediction:
    def __init__(self, model: Model, lexicon: Lexicon, context: Context, blocked: Ints) -> None:
        self.context, self._model, self._lexicon = context, model, lexicon
        self.tokens: Ints = np.frombuffer(context.tokens, np.uint32)[-RECENT_TOKENS:]
        last: list[int] = (self.tokens[-5:] >> SPELLING_BITS).tolist()
        self.matched = model.match(lexicon.for_model(last))
        self.model_scores = model.distribution(self.matched)
        self.speller = Speller(model, lexicon, self.matched, self.tokens, context.document, context.workspace)
        self._columns: list[Column] = []
        self._facts: list[float] = []
        self._sources: list[tuple[str, Column, float]] = []

        self._mix = np.zeros(len(lexicon), np.float32)
        remaining = 1.0
        if context.document and context.workspace:
            testimonies = [
                ("model", from_model(self.matched)),
                ("workspace", from_index(context.workspace, last, doubt=6)),
                ("document", from_index(context.document, last, doubt=8)),
                ("document", from_recent(self.tokens)),
            ]
            for source, (columns, facts) in testimonies:
                self._columns += columns
                self._facts += facts
            for source, testimony in reversed(testimonies):
                for column in reversed(testimony.columns):
                    if column.trust:
                        self._add(column, remaining * column.trust / column.total)
                        remaining *= 1 - column.trust
        self._stops = float(self._mix[: model.vocabulary.first_word].sum())
        self._stops += remaining * float(self.model_scores[: model.vocabulary.first_word].sum())
        self.model_scores[lexicon.hidden] = 0
        self._mix[: len(self.model_scores)] += self.model_scores * np.float32(remaining)
        self._mix[: model.vocabulary.first_word] = 0
        for never in (blocked, lexicon.new_symbols(len(self._mix))):
            self._mix[never] = 0

    @cached_property
    def _total(self) -> float:
        return float(self._mix.sum())

    @property
    def word_share(self) -> float:
        """The chance that a word comes next at all, and not punctuation, a number or the block's end."""
        return self._total / (self._total + self._stops)

    def candidates(self, key: str, limit: int = CANDIDATES) -> Candidates:
        """The best words that start with a search key, in an order that depends on the text alone."""
        if not key:
            mix = self._mix
            words = (mix > self._total / 2000).nonzero()[0]
            return self._best(words if len(words) > limit else mix.nonzero()[0], self._total, limit)
        known, new = self._lexicon.starting_with(key)
        words = np.arange(known.start, known.stop)
        if new:
            words = np.concatenate([words, [word for word in new if word < len(self._mix)]]).astype(np.intp)
        return self._best(words, None, limit)

    def candidates_among(self, keys: Sequence[str], limit: int) -> Candidates:
        found = {word for key in keys for word in self.candidates(key, limit).words.tolist()}
        return self._best(np.array(sorted(found), np.intp), None, limit)

    def draw(self, chance: "np.random.Generator") -> int:
        weights = self._mix.astype(np.float64)
        return int(chance.choice(len(weights), p=weights / weights.sum()))

    def source_of(self, word: int) -> str:
        return "model"

    def is_one_off(self, word: int) -> bool:
        indexes = [index for index in (self.context.document, self.context.workspace) if index]
        uses = sum(index.counts[word] for index in indexes if word < len(index.counts))
        if not indexes or uses > 1:
            return False
        in_document = word < len(indexes[0].counts) and indexes[0].counts[word]
        return uses + max(0, np.count_nonzero(self.tokens >> SPELLING_BITS == word) - in_document) == 1

    def features(self, candidates: Candidates, typed: str) -> Floats:
        """One row for each feature and one column for each candidate. Row 0 is what the ranker adds to."""
        words, vocabulary = candidates.words, self._model.vocabulary
        is_known = self.model_scores.take(words, mode="clip") > 0
        is_known &= words < len(vocabulary)
        rows = [
            candidates.scores * _SCALE,
            self.model_scores.take(words, mode="clip") * _SCALE * is_known,
            self._model.unigrams.probabilities.take(words, mode="clip") * _SCALE * is_known,
            self._model.unigrams.counts.take(words, mode="clip") * is_known,
        ]
        for column in self._columns:
            if column.words is None:
                rows.append(column.values.take(words, mode="clip"))
            elif not len(column.words):
                rows += [np.zeros(len(words), np.float32)] * (
                    column.values.shape[1] if column.values.ndim > 1 else 1
                )
            else:
                at = column.words.searchsorted(words)
                found = column.values.take(at, axis=0, mode="clip").T * (
                    column.words.take(at, mode="clip") == words
                )
                rows += list(found) if found.ndim > 1 else [found]
        amounts = np.array(rows, np.float32)
        lengths = np.array([len(self._lexicon.folded(word)) for word in words.tolist()])
        traits = [
            np.log(candidates.scores / candidates.total),
            np.log(lengths),
            lengths == len(typed),
            np.minimum(lengths - len(typed), 8),
            vocabulary.lower_shares.take(words, mode="clip") * is_known,
            self._lexicon.final_s(words),
        ]
        is_raised = typed != typed.lower()
        expects_capital = self.speller.capitals is not Capitals.AS_SPELLED
        facts = [
            *self._facts,
            not typed,
            min(len(typed), 6),
            is_raised and not expects_capital,
            bool(typed) and not is_raised,
            len(typed) > 1 and typed.isupper(),
            expects_capital,
            np.log(len(words)),
            np.log(candidates.total),
        ]
        return np.concatenate(
            [
                np.array(traits, np.float32),
                np.log1p(amounts),
                amounts / (amounts.sum(1, keepdims=True) + np.float32(0.5)),
                np.array(facts, np.float32)[:, None].repeat(len(words), 1),
            ]
        )

    def _add(self, column: Column, scale: float) -> None:
        values = (column.values[:, 0] if column.values.ndim > 1 else column.values) * np.float32(scale)
        if column.words is None:
            self._mix[: len(values) - 1] += values[:-1]
        else:
            self._mix[column.words] += values

    def _best(self, words: Ints, total: float | None, limit: int) -> Candidates:
        scores = self._mix[words]
        total = total or float(scores.sum(dtype=np.float64))
        least = np.partition(scores, -limit)[-limit] if len(scores) > limit else 0
        words = words[scores >= least if least else scores > 0]
        if len(words) > limit or (len(words) > 1 and words[-2] >= len(self._model.vocabulary)):
            # New words are numbered as they are met, so their numbers must not settle ties.
            folded, mix = self._lexicon.folded, self._mix
            words = np.array(sorted(words.tolist(), key=lambda word: (-mix[word], folded(word)))[:limit])
        return Candidates(words, self._mix[words], total)
