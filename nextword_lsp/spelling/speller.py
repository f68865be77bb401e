"""Spells a suggestion as this writer would, at this place in the sentence."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from nextword_lsp.languages.blend import Blend
from nextword_lsp.languages.english import POSSESSIVE, Variety, find_misspelling, find_variant
from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.languages.names import ENGLISH
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.library import Library
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.spelling.capitals import expected_capitals
from nextword_lsp.spelling.corrections import Corrector
from nextword_lsp.spelling.variety import VarietyChooser
from nextword_lsp.text.casing import Capitals, capital_weight, fit_case, with_case_of
from nextword_lsp.text.tokens import capitalize, fold, search_key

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
_correctors = WeakKeyDictionary[LinkedModel, Corrector]()


class Speller:
    """For the place where a word starts."""

    def __init__(self, cursor: Cursor, blend: Blend, spelling: str) -> None:
        """`spelling` is the setting."""
        self.blend, self._cursor, self._lexicon = blend, cursor, cursor.lexicon
        self.capital_share: CapitalShare | None = None  # another source's chance of a capital, if it knows
        self._setting = None if spelling == "auto" else Variety(spelling)
        self._variety = VarietyChooser(cursor, blend.lead, self._setting)
        self._libraries = cursor.learned or ()
        [(self._previous, self._follows_capital)] = cursor.tokens[-1:].pairs()
        self._forms: dict[int, _Form] = {}

    @cached_property
    def capitals(self) -> Capitals:
        return expected_capitals(self._cursor, self.blend)

    @property
    def expects_capital(self) -> bool:
        return self.capitals is not Capitals.AS_SPELLED

    @cached_property
    def is_foreign(self) -> bool:
        """Whether the last few words are in no open model's language."""
        return all(model.is_foreign(self._cursor.tokens) for model in self.blend.models)

    @cached_property
    def is_english(self) -> bool:
        return self.blend.lead.language.code == ENGLISH and not self.is_foreign

    @cached_property
    def follows_misspelling(self) -> bool:
        return self.is_misspelled(self._lexicon.folded(self._previous))

    @property
    def corrector(self) -> Corrector:
        model = max(
            self.blend.models, key=lambda some: (some.language == self.blend.lead.language, some.size)
        )
        if model not in _correctors:
            _correctors[model] = Corrector(model.model, model.words, self._lexicon)
        return _correctors[model]

    def is_known(self, folded: str) -> bool:
        """To a model, or from the writer's text."""
        word = self._lexicon.find(folded)
        return word is not None and bool(self.blend.model_with(word) or self._cursor.uses(word))

    def may_repeat(self, forms: Sequence[str], is_habit: bool) -> bool:
        """Whether ghost text may copy these words from the writer's own text."""
        for folded in map(fold, forms):
            variant = self._setting and find_variant(folded)
            if self.is_misspelled(folded) or (
                variant and variant.other and variant.variety is not self._setting
            ):
                return False
            if not (is_habit or self.corrector.may_repeat(folded)):
                return False
        return not self.follows_misspelling

    def spell(self, word: int, typed: str, is_slip: bool = False) -> str | None:
        """None for a misspelling or a typo, and for a spelling of the other variety."""
        folded = self._lexicon.folded(word)
        chosen: str | None = folded
        if self.is_english and (variant := find_variant(folded)):
            chosen = self._variety.choose(folded, variant, "" if is_slip else search_key(typed))
        if not chosen or self.is_misspelled(folded):
            return None
        typed_letters = typed
        # After a slip, only the case of the first letter is known to be meant.
        typed = typed[:1] if is_slip and not typed.isupper() else typed
        (spelling, lower_share), capitals = self._form_before(word, typed)
        if chosen != folded:
            spelling = with_case_of(spelling, chosen)
        is_turkish = "i" in chosen and (self._is_in_turkish or bool(_TURKISH.search(typed + chosen)))
        text = fit_case(spelling, lower_share, typed, capitals, is_turkish)
        return None if self._is_typo(word, text, typed_letters) else text

    def case_confidence(self, word: int) -> float:
        """The chance that a word which is offered before any of its letters has the right capitals."""
        form, capitals = self._form_before(word, "")
        if capitals is not Capitals.AS_SPELLED:
            return 1
        return 1 - _DOUBT * min(form.lower_share, 1 - form.lower_share)

    def is_misspelled(self, folded: str) -> bool:
        """Whether it is a well-known misspelling, and here not a name or a word of another language."""
        misspelling = self.is_english and find_misspelling(folded.removesuffix(POSSESSIVE))
        if not misspelling or (word := self._lexicon.find(folded)) is None:
            return bool(misspelling)
        if not misspelling.is_certain:
            return not self.blend.model_with(word) and self._cursor.uses(word) <= 1
        votes = self._votes(word, self._ask_model(word, trusts_context=False))
        for_lower = votes.pop(folded, 0)
        is_name = sum(votes.values()) >= max(1, for_lower)
        return not is_name or any(map(self._is_known_name, misspelling.meant))

    def _is_typo(self, word: int, text: str, typed: str) -> bool:
        if sum([library.count(word)[0] for library in self._libraries]) > 1 or self._cursor.uses(word) != 1:
            return False
        return not self.is_foreign and self.corrector.is_typo(fold(text), text, typed)

    @cached_property
    def _is_in_turkish(self) -> bool:
        near = self._cursor.above[-_TURKISH_REACH:] + self._cursor.line
        return not near.isascii() and bool(_TURKISH.search(near)) and not self.is_english

    def _is_known_name(self, folded: str) -> bool:
        word = self._lexicon.find(folded)
        return bool(word and self.blend.model_with(word) and self.blend.lower_share(word) < _NAME_SHARE)

    def _form_before(self, word: int, typed: str) -> tuple[_Form, Capitals]:
        if word not in self._forms:
            self._forms[word] = self._choose_form(word)
        form, capitals = self._forms[word], self.capitals
        if typed or not self.capital_share or capitals is Capitals.ALL:
            return form, capitals
        raised = capitalize(self._lexicon.folded(word))
        has_both_cases = form.lower_share >= _NAME_SHARE and capitalize(form.spelling) == raised
        if not has_both_cases or (share := self.capital_share(word)) is None:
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
        if not (found := self.blend.model_with(word)):
            return None
        (model, place), folded = found, self._lexicon.folded(word)
        vocabulary = model.model.vocabulary
        spelling, share = vocabulary.spelling(place), vocabulary.lower_shares.item(place)
        if fold(spelling) != folded:
            spelling = with_case_of(spelling, folded)
        if spelling == folded:
            return _Form(spelling, 1)
        follows_known_word = model.place(self._previous) and self._lexicon.is_word(self._previous)
        if share and follows_known_word and (trusts_context or self._follows_capital):
            match = model.look_up(self._cursor.last_words, word)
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
        if self._libraries and len(at := self._cursor.recent_uses(word)[-_RECENT_USES_ASKED:]):
            found += self._describe(self._cursor.tokens.at(at - 1), self._cursor.tokens.at(at))
        return found

    def _describe(self, previous: Tokens, uses: Tokens) -> list[_Use]:
        form = self._lexicon.form
        return [
            _Use(before[0], form(word, spelling), capital_weight(form(*before)) if spelling else 1)
            for before, (word, spelling) in zip(previous.pairs(), uses.pairs(), strict=True)
        ]
