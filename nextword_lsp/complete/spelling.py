"""Spells a suggestion as this writer would, at this place in the sentence."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.library import Library
from nextword_lsp.learning.packed import CAPITALIZED, Tokens
from nextword_lsp.model.format import Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.sources.model import ModelSource
from nextword_lsp.text.casing import Capitals, capital_weight, fit_case
from nextword_lsp.text.tokens import CLOSING_QUOTE, ITEM, OPENERS, OPENING_QUOTE, SENTENCE_ENDS

_MODEL_VOTES = 1.2
_USES_ASKED = 10
_RECENT_USES_ASKED = 4
_HALF_OF_A_NAME = 0.3  # the lower-case share of "states" after "United", whatever the writer does elsewhere
_LATEST_TOKENS = 300
_library_votes = WeakKeyDictionary[Library, dict[int, dict[str, float]]]()


class Speller:
    def __init__(self, ngrams: ModelSource, lexicon: Lexicon, context: Context) -> None:
        self._ngrams, self._lexicon = ngrams, lexicon
        self._libraries = context.learned or ()
        self._recent, self._recent_words = context.tokens, context.tokens.words()
        self._latest = context.tokens[-6:].pairs()
        self._follows_known_word = lexicon.is_word(*lexicon.for_model([self._latest[-1][0]]))
        self._spellings: dict[int, tuple[str, float]] = {}

    def spell(self, word: int, typed: str) -> str:
        if word not in self._spellings:
            self._spellings[word] = self._vote(word)
        return fit_case(*self._spellings[word], typed, self.capitals)

    def recent_uses(self, word: int) -> Ints:
        uses: Ints = (self._recent_words == word).nonzero()[0]
        return uses

    @cached_property
    def capitals(self) -> Capitals:
        if len(self._latest) > 1 and all(self._is_shouted(*token) for token in self._latest[-2:]):
            return Capitals.ALL
        return (
            Capitals.FIRST if self._starts_sentence() and not self._has_lower_habit() else Capitals.AS_SPELLED
        )

    def _starts_sentence(self) -> bool:
        tokens = self._latest.copy()
        forms = ["", "", *(self._lexicon.form(*token) for token in tokens)]
        while forms[-1] in OPENERS:
            if forms.pop() == OPENING_QUOTE and forms[-1] == ",":
                return True
            tokens.pop()
        if forms[-1] in (CLOSING_QUOTE, ")"):
            return forms[-2] == "." and not self._is_abbreviation(tokens[-3:-2])
        if forms[-1] in SENTENCE_ENDS:
            return forms[-1] != "." or not self._is_abbreviation(tokens[-2:-1])
        return not tokens or tokens[-1][0] == BOUNDARY_ID

    def _is_abbreviation(self, tokens: Sequence[tuple[int, int]]) -> bool:
        words = self._lexicon.for_model([word for word, _ in tokens])
        return any(self._lexicon.vocabulary.abbreviations[word] for word in words)

    def _has_lower_habit(self) -> bool:
        """Whether the last list item, or the last few sentences, began in lower case."""
        if not self._libraries:
            return False
        tokens = self._recent[-_LATEST_TOKENS:].pairs()
        needed = 1 if self._lexicon.form(*tokens[-1]) == ITEM else 3
        for at in range(len(tokens) - 2, -1, -1):
            word, spelling = tokens[at + 1]
            if tokens[at] == tokens[-1] and self._lexicon.is_word(word):
                needed -= 1
                if spelling or not needed:
                    return not spelling
        return False

    def _is_shouted(self, word: int, spelling: int) -> bool:
        """In capitals, and not for being an acronym."""
        if spelling <= CAPITALIZED or word >= self._lexicon.known:
            return False
        is_usually_lower = self._lexicon.is_word(word) and self._lexicon.vocabulary.lower_shares[word] > 0.5
        return bool(is_usually_lower) and self._lexicon.form(word, spelling).isupper()

    def _vote(self, word: int) -> tuple[str, float]:
        """The word's form with capitals, and the share of the votes for lower case."""
        lower, counts = self._lexicon.folded(word), [library.count(word) for library in self._libraries]
        uses, raised = map(sum, zip((0, 0), *counts, strict=True))
        is_plain = uses >= 4 and uses >= 4 * raised
        spelling, share = self._ask_model(word, lower, trusts_context=not is_plain)
        if share == _HALF_OF_A_NAME or (is_plain and share >= 0.5):
            return spelling, share
        votes = {spelling: _MODEL_VOTES * (1 - share), lower: _MODEL_VOTES * share} if spelling else {}
        for writers in self._writers_votes(word, lower, counts):
            for form, weight in writers.items():
                votes[form] = votes.get(form, 0) + weight
        for_lower = votes.pop(lower, 0)
        if not votes:
            return lower, 1
        return max(votes, key=votes.__getitem__), for_lower / (for_lower + sum(votes.values()))

    def _ask_model(self, word: int, lower: str, trusts_context: bool) -> tuple[str, float]:
        vocabulary = self._lexicon.vocabulary
        if word >= len(vocabulary):
            return "", 0
        spelling, share = vocabulary.spelling(word), vocabulary.lower_shares.item(word)
        if spelling == lower:
            return lower, 1
        follows_capital = self._latest[-1][1]
        if share and self._follows_known_word and (trusts_context or follows_capital):
            match = self._ngrams.look_up(self._recent, word)
            if match.order > 1 and match.is_capital:
                share = _HALF_OF_A_NAME if follows_capital and share >= 0.5 else min(share, 0.2)
            elif match.order > 1:
                share = max(share, 0.8)
        return spelling, share

    def _writers_votes(
        self, word: int, lower: str, counts: list[tuple[int, int]]
    ) -> Iterator[dict[str, float]]:
        for library, (uses, raised) in zip(self._libraries, counts, strict=True):
            if not raised:
                yield {lower: min(uses, _USES_ASKED)}
                continue
            known = _library_votes.setdefault(library, {})
            if word not in known:
                known[word] = self._count(*library.latest_uses(word, _USES_ASKED))
            yield known[word]
        if self._libraries and len(at := self.recent_uses(word)[-_RECENT_USES_ASKED:]):
            yield self._count(self._recent.at(at - 1), self._recent.at(at))

    def _count(self, previous: Tokens, tokens: Tokens) -> dict[str, float]:
        votes, form = dict[str, float](), self._lexicon.form
        for before, (word, spelling) in zip(previous.pairs(), tokens.pairs(), strict=True):
            written = form(word, spelling)
            votes[written] = votes.get(written, 0) + (capital_weight(form(*before)) if spelling else 1)
        return votes
