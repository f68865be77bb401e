"""Spells a suggestion as this writer would, at this place in the sentence."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.languages.names import TURKISH
from nextword_lsp.languages.varieties import Variety
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.packed import CAPITALIZED, Tokens
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.spelling.capitals import expected_capitals
from nextword_lsp.spelling.mistakes import CLEARLY, LIKELY, explain, is_real
from nextword_lsp.spelling.variety import VarietyChooser
from nextword_lsp.text.casing import Capitals, capital_weight, fit_case, with_case_of
from nextword_lsp.text.tokens import capitalize, fold

_MODEL_VOTES = 1.2
_USES_ASKED = 12
_RECENT_USES_ASKED = 4
_SAME_NEIGHBOUR_VOTES = 6  # "das Leben" says more of what follows "das" than "wir leben" does
_PLAIN_RATIO = 4  # a word with this many uses for each capital is in lower case, but in a name
# Shares of lower case where the model has seen the word in this context.
_SEEN_CAPITALIZED = 0.2
_SEEN_LOWER = 0.8
_LOWER_IN_A_NAME = 0.3
_LONGEST_ACRONYM = 5  # letters
_NAME_SHARE = 0.2
_NETWORK_WEIGHT = 0.65
_LOWER_AT_A_START = 0.1
_DOUBT = 0.8  # votes overstate how often the less likely case is the right one
USES_OF_A_HABIT = 3
_TURKISH = re.compile("[ıİğĞ]")
_TURKISH_REACH = 400  # characters


class _Form(NamedTuple):
    spelling: str  # with capitals, if it is ever written so
    lower_share: float
    continues_name: bool = False  # as "States" does after "United", whatever the writer does elsewhere


class _SpellingSeen(NamedTuple):
    previous: int  # the word before
    written: str
    votes: float
    is_shouted: bool = False  # it stands in a line in capitals, which says little of its own spelling


_uses_by_index = WeakKeyDictionary[SegmentedIndex, dict[int, list[_SpellingSeen]]]()


class Speller:
    """For the place where a word starts."""

    def __init__(self, cursor: Cursor, mixture: Mixture, spelling: str) -> None:
        """`spelling` is the setting."""
        self.mixture, self._cursor, self._lexicon = mixture, cursor, cursor.lexicon
        self._variety = VarietyChooser(
            cursor, mixture.lead, None if spelling == "auto" else Variety(spelling)
        )
        self._indexes = cursor.learned or ()
        [(self._previous, self._follows_capital)] = cursor.tokens[-1:].pairs()
        self._forms: dict[int, _Form] = {}
        self._plain: dict[int, str] = {}

    @cached_property
    def capitals(self) -> Capitals:
        return expected_capitals(self._cursor, self.mixture)

    @property
    def expects_capital(self) -> bool:
        return self.capitals is not Capitals.AS_SPELLED

    @cached_property
    def follows_misspelling(self) -> bool:
        return self._lexicon.is_word(self._previous) and self.is_misspelled(self._previous)

    def is_known(self, folded: str) -> bool:
        """To a model, or from the writer's text."""
        word = self._lexicon.find(folded)
        return word is not None and bool(self.mixture.model_with(word) or self._cursor.uses(word))

    def is_spelled_right(self, form: str) -> bool:
        """Whether a word of the writer's is neither a misspelling nor ruled out by the `spelling` setting."""
        word = self._lexicon.find(folded := fold(form))
        return not (
            (word and self.is_misspelled(word)) or (form == folded and self._variety.is_unwanted(folded))
        )

    def spell(
        self, word: int, typed: str, is_typo: bool = False, capital_share: float | None = None
    ) -> str | None:
        """None for a misspelling, and for a spelling of the other variety.

        `capital_share` is the network's probability that the word has a capital here.
        """
        if typed.islower() and (plain := self._plain.get(word) or self._find_plain(word)):
            return plain
        if self.is_misspelled(word):
            return None
        folded, letters = self._lexicon.folded(word), fold(typed)
        # After a slip, only the case of the first letter is known to be meant.
        typed = typed[:1] if is_typo and not typed.isupper() else typed
        (spelling, lower_share, _), capitals = self._form_before(word, None if typed else capital_share)
        is_turkish = "i" in folded and (self._is_in_turkish or bool(_TURKISH.search(typed + folded)))
        text = fit_case(spelling, lower_share, typed, capitals, is_turkish)
        if (
            not (variant := self.mixture.lead.language.find_variant(folded))
            or self.mixture.is_unknown_language
        ):
            return text
        may_be_name = text != folded and (capitals is Capitals.AS_SPELLED or text.isupper())
        name = self._name_among([folded, variant.other], text.isupper()) if may_be_name else None
        chosen = self._variety.choose(folded, variant, letters, name)
        return chosen and (text if chosen == folded else with_case_of(text, chosen))

    def case_confidence(self, word: int, capital_share: float | None) -> float:
        """The chance that a word which is offered before any of its letters has the right capitals."""
        form, capitals = self._form_before(word, capital_share)
        if capitals is not Capitals.AS_SPELLED:
            return 1
        return 1 - _DOUBT * min(form.lower_share, 1 - form.lower_share)

    def is_misspelled(self, word: int) -> bool:
        """Whether a word of the writer's is no name and no real word, and is much like a common one."""
        if self.mixture.model_with(word) or self.mixture.is_unknown_language:
            return False
        folded, votes = self._lexicon.folded(word), self._votes(word, None)
        if _is_name(folded, votes) or is_real(folded, self.mixture, self._lexicon):
            return False
        # Repetition is the best sign of a right word. Only a dictionary can show that a habit is wrong.
        is_habit = self._cursor.uses(word) >= USES_OF_A_HABIT
        if is_habit and not self.mixture.lead.language.is_in_dictionary:
            return False
        explanation = explain(folded, self.mixture, self._lexicon)
        # With a capital only where a sentence starts, it may be a name all the same.
        has_excuse = not votes.get(folded) or (is_habit and not explanation.is_typical)
        is_alike = explanation.suspicion > (CLEARLY if has_excuse else LIKELY)
        return is_alike and self.mixture.may_correct(word, self._cursor)

    def is_writers_name(self, word: int) -> bool:
        """Whether the writer mostly gives it a capital where no sentence starts."""
        return _is_name(self._lexicon.folded(word), self._votes(word, None))

    def _find_plain(self, word: int) -> str:
        """Most words are simply in lower case when their first letters are. Empty for the others."""
        folded = self._lexicon.folded(word)
        if self.mixture.lower_share(word) < 0.5 or self.mixture.lead.language.find_variant(folded):
            return ""
        for index in self._indexes:
            uses, capitalized = index.count(word)
            if uses < _PLAIN_RATIO * capitalized:
                return ""
        self._plain[word] = folded
        return folded

    def _name_among(self, spellings: list[str], in_capitals: bool) -> str | None:
        """The one that is part of a name here: as the writer has had it, or else as the model has."""
        words = [word for word in map(self._lexicon.find, spellings) if word]
        uses = [use for word in words for use in self._writers_uses(word) if not use.written.islower()]
        for use in reversed(uses):
            is_same_name = use.previous == self._previous if self._follows_capital else use.votes == 1
            if is_same_name or (in_capitals and use.written.isupper()):
                return fold(use.written)
        if self._follows_capital and (found := self.mixture.model_with(words[0])):
            model, place = found
            match = model.look_up(self._cursor.last_words, words[0])
            if match.order > 1 and match.is_capital:
                return model.model.vocabulary.folded(place)
        return None

    @cached_property
    def _is_in_turkish(self) -> bool:
        """Or in a language with the same dotted capital and no model, such as Azerbaijani."""
        if not self.mixture.is_unknown_language:
            return self.mixture.lead.language.code == TURKISH
        return bool(_TURKISH.search(self._cursor.above[-_TURKISH_REACH:] + self._cursor.line))

    def _form_before(self, word: int, capital_share: float | None) -> tuple[_Form, Capitals]:
        if word not in self._forms:
            self._forms[word] = self._choose_form(word)
        form, capitals = self._forms[word], self.capitals
        if capital_share is None or capitals is Capitals.ALL:
            return form, capitals
        capitalized = capitalize(self._lexicon.folded(word))
        has_both_cases = form.lower_share >= _NAME_SHARE and capitalize(form.spelling) == capitalized
        if not has_both_cases:
            return form, capitals
        own = _LOWER_AT_A_START if capitals is Capitals.FIRST else form.lower_share
        return _Form(capitalized, own + _NETWORK_WEIGHT * (1 - capital_share - own)), Capitals.AS_SPELLED

    def _choose_form(self, word: int) -> _Form:
        uses = capitalized = 0
        for index in self._indexes:
            more_uses, more_capitalized = index.count(word)
            uses, capitalized = uses + more_uses, capitalized + more_capitalized
        is_plain = uses >= _PLAIN_RATIO * max(1, capitalized)
        of_model = self._ask_model(word, trusts_context=not is_plain)
        if of_model and of_model.continues_name:
            return of_model
        may_be_in_a_name = capitalized and self._follows_capital
        if of_model and is_plain and of_model.lower_share >= 0.5 and not may_be_in_a_name:
            return of_model._replace(lower_share=max(of_model.lower_share, 1 - capitalized / uses))
        votes, lower = self._votes(word, of_model), self._lexicon.folded(word)
        for_lower = votes.pop(lower, 0)
        if not (for_capitals := sum(votes.values())):
            return _Form(lower, 1)
        return _Form(max(votes, key=votes.__getitem__), for_lower / (for_lower + for_capitals))

    def _ask_model(self, word: int, trusts_context: bool) -> _Form | None:
        if not (found := self.mixture.model_with(word)):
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
                if self._follows_capital and share >= 0.5:
                    return _Form(spelling, _LOWER_IN_A_NAME, continues_name=True)
                share = min(share, _SEEN_CAPITALIZED)
            elif match.order > 1:
                share = max(share, _SEEN_LOWER)
        return _Form(spelling, share)

    def _votes(self, word: int, of_model: _Form | None) -> dict[str, float]:
        votes = defaultdict[str, float](float)
        if of_model:
            votes[of_model.spelling] += _MODEL_VOTES * (1 - of_model.lower_share)
            votes[self._lexicon.folded(word)] += _MODEL_VOTES * of_model.lower_share
        follows_word = self._lexicon.is_word(self._previous)
        uses = self._writers_uses(word)
        # Headings and a screenplay's cues are in capitals whatever the word, so they are the last resort.
        if (of_model and of_model.lower_share < 0.5) or not all(use.is_shouted for use in uses):
            uses = [use for use in uses if not use.is_shouted]
        for use in uses:
            is_alike = follows_word and use.previous == self._previous
            is_too_long_for_acronym = use.is_shouted and len(use.written) > _LONGEST_ACRONYM
            written = capitalize(fold(use.written)) if is_too_long_for_acronym else use.written
            votes[written] += _SAME_NEIGHBOUR_VOTES if is_alike else use.votes
        return votes

    def _writers_uses(self, word: int) -> list[_SpellingSeen]:
        found = []
        for index in self._indexes:
            uses, capitalized = index.count(word)
            if capitalized:
                known = _uses_by_index.setdefault(index, {})
                if word not in known:
                    known[word] = self._describe(*index.latest_uses(word, _USES_ASKED, offsets=(-1, 0, 1)))
                found += known[word]
            elif uses:
                found.append(_SpellingSeen(-1, self._lexicon.folded(word), min(uses, _USES_ASKED)))
        if self._indexes and len(at := self._cursor.recent_uses(word)[-_RECENT_USES_ASKED:]):
            tokens = self._cursor.tokens
            following = np.minimum(at + 1, len(tokens) - 1)
            found += self._describe(tokens.at(at - 1), tokens.at(at), tokens.at(following))
        return found

    def _describe(self, previous: Tokens, uses: Tokens, following: Tokens) -> list[_SpellingSeen]:
        """A use has fewer votes where its position, and not the word itself, explains its capitals."""
        form, described = self._lexicon.form, []
        for before, use, after in zip(previous.pairs(), uses.pairs(), following.pairs(), strict=True):
            written, votes = form(*use), capital_weight(form(*before)) if use[1] == CAPITALIZED else 1
            is_in_lower_text = (self._lexicon.is_word(before[0]) and not form(*before).isupper()) or (
                self._lexicon.is_word(after[0]) and form(*after).islower()
            )
            described.append(
                _SpellingSeen(before[0], written, votes, written.isupper() and not is_in_lower_text)
            )
        return described


def _is_name(folded: str, votes: dict[str, float]) -> bool:
    for_capitals = sum(count for spelling, count in votes.items() if spelling != folded)
    return for_capitals >= max(1, votes.get(folded, 0))
