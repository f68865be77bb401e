"""Spells a suggestion as this writer would, at this place in the sentence."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nextword_lsp.languages.english import POSSESSIVE, Variety, find_misspelling, find_variant
from nextword_lsp.languages.foreign import Language
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.library import Library
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.sources.model import ModelSource
from nextword_lsp.spelling.capitals import expected_capitals
from nextword_lsp.spelling.variety import VarietyChooser
from nextword_lsp.text.casing import Capitals, capital_weight, fit_case, with_case_of
from nextword_lsp.text.tokens import capitalize, search_key

_MODEL_VOTES = 1.2
_USES_ASKED = 12
_RECENT_USES_ASKED = 4
_SAME_NEIGHBOUR_VOTES = 6  # "das Leben" says more of what follows "das" than "wir leben" does
_PLAIN_RATIO = 4  # a word with this many uses for each capital is in lower case, but in a name
# Shares of lower case where the model has seen the word in this context.
_SEEN_RAISED = 0.2
_SEEN_LOWER = 0.8
_HALF_OF_A_NAME = 0.3  # "states" after "United", whatever the writer does elsewhere
_NAME_SHARE = 0.2
_NETWORK_SAY = 0.65
_LOWER_AT_A_START = 0.1
_DOUBT = 0.8  # votes overstate how often the less likely case is the right one
_TURKISH = re.compile("[ıİğĞ]")
_TURKISH_REACH = 400  # characters

CapitalShare = Callable[[int], float | None]


class _Form(NamedTuple):
    spelling: str  # with capitals, if it is ever written so
    lower_share: float


class _Use(NamedTuple):
    previous: int  # the word before
    written: str
    votes: float


_library_uses = WeakKeyDictionary[Library, dict[int, list[_Use]]]()


class Speller:
    """For one context."""

    def __init__(
        self,
        ngrams: ModelSource,
        lexicon: Lexicon,
        context: Context,
        language: Language,
        variety: Variety | None,
        capital_share: CapitalShare | None = None,
    ) -> None:
        """`capital_share` is another source's chance that a word has a capital here, if it knows."""
        self._ngrams, self._lexicon, self._context = ngrams, lexicon, context
        self._language, self._capital_share = language, capital_share
        self._variety = VarietyChooser(lexicon, context, variety)
        self._libraries = context.learned or ()
        self._recent_words = context.tokens.words()
        [(self._previous, self._follows_capital)] = context.tokens[-1:].pairs()
        self._forms: dict[int, _Form] = {}

    @cached_property
    def capitals(self) -> Capitals:
        return expected_capitals(self._lexicon, self._context)

    @cached_property
    def is_foreign(self) -> bool:
        """Whether the last few words are not in the model's language."""
        return self._language.is_foreign(self._context.tokens)

    @property
    def is_english(self) -> bool:
        return self._language.is_english and not self.is_foreign

    def spell(self, word: int, typed: str, is_slip: bool = False) -> str | None:
        """None for a misspelling, and for a spelling of the other variety."""
        folded = self._lexicon.folded(word)
        chosen: str | None = folded
        if variant := find_variant(folded):
            key = "" if is_slip else search_key(typed)
            chosen = self._variety.choose(folded, variant, key, self.is_english)
        if not chosen or self.is_misspelled(word):
            return None
        # After a slip, only the case of the first letter is known to be meant.
        typed = typed[:1] if is_slip and not typed.isupper() else typed
        (spelling, lower_share), capitals = self._form_before(word, typed)
        if chosen != folded:
            spelling = with_case_of(spelling, chosen)
        is_turkish = "i" in chosen and (self._is_in_turkish or bool(_TURKISH.search(typed + chosen)))
        return fit_case(spelling, lower_share, typed, capitals, is_turkish)

    def case_confidence(self, word: int) -> float:
        """The chance that a word which is offered before any of its letters has the right capitals."""
        form, capitals = self._form_before(word, "")
        if capitals is not Capitals.AS_SPELLED:
            return 1
        return 1 - _DOUBT * min(form.lower_share, 1 - form.lower_share)

    def is_misspelled(self, word: int) -> bool:
        """Whether it is a well-known misspelling, and here not a name or a word of another language."""
        misspelling = find_misspelling(self._lexicon.folded(word).removesuffix(POSSESSIVE))
        if not misspelling or not self.is_english:
            return False
        if not misspelling.is_certain:
            return word >= self._lexicon.known and self.uses(word) <= 1
        votes = self._votes(word, self._ask_model(word, trusts_context=False))
        for_lower = votes.pop(self._lexicon.folded(word), 0)
        is_name = sum(votes.values()) >= max(1, for_lower)
        return not is_name or any(map(self._is_known_name, misspelling.meant))

    def uses(self, word: int) -> int:
        """How often the writer has used a word."""
        if not (learned := self._context.learned):
            return 0
        here = learned.document.count(word)[0]
        return learned.workspace.count(word)[0] + max(here, len(self._recent_uses(word)))

    @cached_property
    def all_uses(self) -> Floats:
        """The same for every word, by its number. The last is a zero, and stands for any higher number."""
        uses = np.zeros(len(self._lexicon) + 1, np.float32)
        if learned := self._context.learned:
            np.add.at(uses, self._recent_words, np.float32(1))
            here, elsewhere = learned.document.counts.uses, learned.workspace.counts.uses
            np.maximum(uses[: len(here)], here, out=uses[: len(here)])
            uses[: len(elsewhere)] += elsewhere
        return uses

    def _recent_uses(self, word: int) -> Ints:
        uses: Ints = (self._recent_words == word).nonzero()[0]
        return uses

    @cached_property
    def _is_in_turkish(self) -> bool:
        near = self._context.above[-_TURKISH_REACH:] + self._context.line
        return not near.isascii() and bool(_TURKISH.search(near)) and not self.is_english

    def _is_known_name(self, folded: str) -> bool:
        word = self._lexicon.vocabulary.find(folded)
        return word is not None and self._lexicon.vocabulary.lower_shares.item(word) < _NAME_SHARE

    def _form_before(self, word: int, typed: str) -> tuple[_Form, Capitals]:
        if word not in self._forms:
            self._forms[word] = self._choose_form(word)
        form, capitals = self._forms[word], self.capitals
        if typed or not self._capital_share or capitals is Capitals.ALL:
            return form, capitals
        raised = capitalize(self._lexicon.folded(word))
        has_both_cases = form.lower_share >= _NAME_SHARE and capitalize(form.spelling) == raised
        if not has_both_cases or (share := self._capital_share(word)) is None:
            return form, capitals
        own = _LOWER_AT_A_START if capitals is Capitals.FIRST else form.lower_share
        return _Form(raised, own + _NETWORK_SAY * (1 - share - own)), Capitals.AS_SPELLED

    def _choose_form(self, word: int) -> _Form:
        uses = raised = 0
        for library in self._libraries:
            more_uses, more_raised = library.count(word)
            uses, raised = uses + more_uses, raised + more_raised
        is_plain = uses >= _PLAIN_RATIO * max(1, raised)
        of_model = self._ask_model(word, trusts_context=not is_plain)
        if of_model and of_model.lower_share == _HALF_OF_A_NAME:
            return of_model
        may_be_in_a_name = raised and self._follows_capital
        if of_model and is_plain and of_model.lower_share >= 0.5 and not may_be_in_a_name:
            return of_model._replace(lower_share=max(of_model.lower_share, 1 - raised / uses))
        votes, lower = self._votes(word, of_model), self._lexicon.folded(word)
        for_lower = votes.pop(lower, 0)
        if not (for_capitals := sum(votes.values())):
            return _Form(lower, 1)
        return _Form(max(votes, key=votes.__getitem__), for_lower / (for_lower + for_capitals))

    def _ask_model(self, word: int, trusts_context: bool) -> _Form | None:
        lexicon = self._lexicon
        if word >= lexicon.known:
            return None
        spelling, share = lexicon.vocabulary.spelling(word), lexicon.vocabulary.lower_shares.item(word)
        if spelling == lexicon.folded(word):
            return _Form(spelling, 1)
        follows_known_word = self._previous < lexicon.known and lexicon.is_word(self._previous)
        if share and follows_known_word and (trusts_context or self._follows_capital):
            match = self._ngrams.look_up(self._context.tokens, word)
            if match.order > 1 and match.is_capital:
                share = (
                    _HALF_OF_A_NAME if self._follows_capital and share >= 0.5 else min(share, _SEEN_RAISED)
                )
            elif match.order > 1:
                share = max(share, _SEEN_LOWER)
        return _Form(spelling, share)

    def _votes(self, word: int, of_model: _Form | None) -> dict[str, float]:
        votes = defaultdict[str, float](float)
        if of_model:
            votes[of_model.spelling] += _MODEL_VOTES * (1 - of_model.lower_share)
            votes[self._lexicon.folded(word)] += _MODEL_VOTES * of_model.lower_share
        follows_word = self._lexicon.is_word(self._previous)
        for use in self._writers_uses(word):
            is_alike = follows_word and use.previous == self._previous
            votes[use.written] += _SAME_NEIGHBOUR_VOTES if is_alike else use.votes
        return votes

    def _writers_uses(self, word: int) -> list[_Use]:
        found = []
        for library in self._libraries:
            uses, raised = library.count(word)
            if raised:
                known = _library_uses.setdefault(library, {})
                if word not in known:
                    known[word] = self._describe(*library.latest_uses(word, _USES_ASKED, offsets=(-1, 0)))
                found += known[word]
            elif uses:
                found.append(_Use(-1, self._lexicon.folded(word), min(uses, _USES_ASKED)))
        if self._libraries and len(at := self._recent_uses(word)[-_RECENT_USES_ASKED:]):
            found += self._describe(self._context.tokens.at(at - 1), self._context.tokens.at(at))
        return found

    def _describe(self, previous: Tokens, uses: Tokens) -> list[_Use]:
        form = self._lexicon.form
        return [
            _Use(before[0], form(word, spelling), capital_weight(form(*before)) if spelling else 1)
            for before, (word, spelling) in zip(previous.pairs(), uses.pairs(), strict=True)
        ]
