"""Spells a suggestion as this writer would, at this place in the sentence."""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from nextword_lsp.model.format import Ints
from nextword_lsp.model.reader import Followers, Model
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.text.casing import Capitals, capital_weight, fit_case
from nextword_lsp.text.tokens import CLOSING_QUOTE, ITEM, OPENERS, OPENING_QUOTE, SENTENCE_ENDS
from nextword_lsp.writer.index import TextIndex
from nextword_lsp.writer.lexicon import SPELLING_BITS, SPELLING_MASK, Lexicon

_MODEL_VOTES = 1.2
_USES_ASKED = 12
_LATEST_TOKENS = 300
_index_votes = WeakKeyDictionary[TextIndex, dict[int, dict[str, float]]]()


class Speller:
    def __init__(
        self,
        model: Model,
        lexicon: Lexicon,
        matched: Sequence[Followers],
        tokens: Ints,
        document: TextIndex | None,
        workspace: TextIndex | None,
    ) -> None:
        self._model, self._lexicon, self._matched = model, lexicon, matched
        self._indexes = [index for index in (document, workspace) if index]
        self._recent, self._recent_words = tokens, tokens >> SPELLING_BITS
        self._latest: list[int] = tokens[-_LATEST_TOKENS:].tolist()
        self._spellings: dict[int, tuple[str, float]] = {}

    def spell(self, word: int, typed: str) -> str:
        if word not in self._spellings:
            self._spellings[word] = self._vote(word)
        return fit_case(*self._spellings[word], typed, self.capitals)

    @cached_property
    def capitals(self) -> Capitals:
        if len(self._latest) > 1 and all(map(self._is_shouted, self._latest[-2:])):
            return Capitals.ALL
        return (
            Capitals.FIRST if self._starts_sentence() and not self._has_lower_habit() else Capitals.AS_SPELLED
        )

    def _starts_sentence(self) -> bool:
        tokens = self._latest[-6:]
        forms = ["", "", *map(self._lexicon.form, tokens)]
        while forms[-1] in OPENERS:
            if forms.pop() == OPENING_QUOTE and forms[-1] == ",":
                return True
            tokens.pop()
        if forms[-1] in (CLOSING_QUOTE, ")"):
            return forms[-2] == "." and not self._is_abbreviation(tokens[-3:-2])
        if forms[-1] in SENTENCE_ENDS:
            return forms[-1] != "." or not self._is_abbreviation(tokens[-2:-1])
        return not tokens or tokens[-1] >> SPELLING_BITS == BOUNDARY_ID

    def _is_abbreviation(self, tokens: Sequence[int]) -> bool:
        words = self._lexicon.for_model([token >> SPELLING_BITS for token in tokens])
        return any(self._model.vocabulary.abbreviations[word] for word in words)

    def _has_lower_habit(self) -> bool:
        """Whether the last list item, or the last few sentences, began in lower case."""
        tokens = self._latest
        if not self._indexes or not tokens:
            return False
        needed = 1 if self._lexicon.form(tokens[-1]) == ITEM else 3
        for at in range(len(tokens) - 2, -1, -1):
            if tokens[at] == tokens[-1] and self._lexicon.is_word(tokens[at + 1] >> SPELLING_BITS):
                needed -= 1
                if tokens[at + 1] & SPELLING_MASK or not needed:
                    return not tokens[at + 1] & SPELLING_MASK
        return False

    def _is_shouted(self, token: int) -> bool:
        """In capitals, and not for being an acronym."""
        if token & SPELLING_MASK < 2:
            return False
        [word] = self._lexicon.for_model([token >> SPELLING_BITS])
        is_usually_lower = self._lexicon.is_word(word) and self._model.vocabulary.lower_shares[word] > 0.5
        return bool(is_usually_lower) and self._lexicon.form(token).isupper()

    def _vote(self, word: int) -> tuple[str, float]:
        """The word's form with capitals, and the share of the votes for lower case."""
        vocabulary, lower, votes = self._model.vocabulary, self._lexicon.folded(word), dict[str, float]()
        if word < len(vocabulary):
            spelling, share = vocabulary.spelling(word), float(vocabulary.lower_shares[word])
            if spelling == lower:
                share = 1
            elif share and self._latest and self._lexicon.is_word(self._latest[-1] >> SPELLING_BITS):
                match = self._model.look_up(self._matched, word)
                if match.order > 1:
                    if match.is_capital and self._latest[-1] & SPELLING_MASK and share >= 0.5:
                        return spelling, 0.3  # the second half of a name, as in "United States"
                    share = min(share, 0.2) if match.is_capital else max(share, 0.8)
            votes = {spelling: _MODEL_VOTES * (1 - share), lower: _MODEL_VOTES * share}
        for writers in self._writers_votes(word):
            for form, weight in writers.items():
                votes[form] = votes.get(form, 0) + weight
        for_lower = votes.pop(lower, 0)
        if not votes:
            return lower, 1
        return max(votes, key=votes.__getitem__), for_lower / (for_lower + sum(votes.values()))

    def _writers_votes(self, word: int) -> list[dict[str, float]]:
        if not self._indexes:
            return []
        votes = []
        for index in self._indexes:
            if word < len(index.counts) and index.counts[word]:
                known = _index_votes.setdefault(index, {})
                if word not in known:
                    at = index.positions(word)[-_USES_ASKED:]
                    known[word] = self._count(index.tokens[at - 1].tolist(), index.tokens[at].tolist())
                votes.append(known[word])
        if len(at := (self._recent_words == word).nonzero()[0][-_USES_ASKED:]):
            votes.append(self._count(self._recent[at - 1].tolist(), self._recent[at].tolist()))
        return votes

    def _count(self, previous: Sequence[int], tokens: Sequence[int]) -> dict[str, float]:
        votes, form = dict[str, float](), self._lexicon.form
        for before, token in zip(previous, tokens, strict=True):
            weight = capital_weight(form(before)) if token & SPELLING_MASK else 1
            votes[form(token)] = votes.get(form(token), 0) + weight
        return votes
