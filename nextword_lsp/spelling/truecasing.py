"""Truecasing: chooses the capitals of a suggested word, since the models count words in lower case.

The writer's own uses of the word and the model vote on its form, and the network's prediction shifts the
result. `capitals.py` says what the position calls for, and `speller.py` applies both to the suggestion.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.packed import CAPITALIZED, Tokens
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.spelling.capitals import expected_capitals
from nextword_lsp.text.casing import Capitals, capital_weight, with_case_of
from nextword_lsp.text.tokens import capitalize, fold

# Each use of a word by the writer is worth one vote for its form. The weights here are set by hand. The model
# as a whole has this many votes:
_MODEL_VOTES = 1.2
_USES_ASKED = 12  # the latest uses that vote, from each index and from the tokens just before the cursor
# The votes of a use that follows the same word as the cursor does. "das Leben" says more about what follows
# "das" than "wir leben" does.
_SAME_NEIGHBOUR_VOTES = 6
# A word with this many uses for each capitalized one is in lower case, except within a name.
_PLAIN_RATIO = 4
# Shares of lower case for a word that the model has seen in this context: the most if it was capitalized
# there, the least if it was not, and the share if it continues a name.
_SEEN_CAPITALIZED = 0.2
_SEEN_LOWER = 0.8
_LOWER_IN_A_NAME = 0.3
_LONGEST_ACRONYM = 5  # letters
_NAME_SHARE = 0.2  # with a smaller share of lower case, a word is a name whatever the network says
_NETWORK_WEIGHT = 0.65  # of the network's prediction of the case, against the votes
_LOWER_AT_A_START = 0.1  # the share of lower case that is assumed at the start of a sentence


class Form(NamedTuple):
    """How a word is likely to be capitalized at the cursor."""

    spelling: str  # with capitals, if it is ever written so
    lower_share: float  # the probability that it is in lower case
    continues_name: bool = False  # as "States" does after "United", whatever the writer does elsewhere


class _SpellingSeen(NamedTuple):
    """One use of a word by the writer, as a vote on its capitals."""

    previous: int  # the word before
    written: str
    votes: float
    is_in_all_capitals: bool = (
        False  # it stands in text in all capitals, which says little about its own spelling
    )


_uses_by_index = WeakKeyDictionary[SegmentedIndex, dict[int, list[_SpellingSeen]]]()


class Truecaser:
    """Chooses the capitals of words for one position at which a word starts."""

    def __init__(self, cursor: Cursor, mixture: Mixture) -> None:
        self._mixture, self._cursor, self._lexicon = mixture, cursor, cursor.lexicon
        self._indexes = cursor.learned or ()
        [(self.previous, self._follows_capital)] = cursor.tokens[-1:].pairs()
        self._forms: dict[int, Form] = {}

    @cached_property
    def capitals(self) -> Capitals:
        return expected_capitals(self._cursor, self._mixture)

    def is_mostly_lower(self, word: int) -> bool:
        """Returns whether the model and the writer agree that the word is usually in lower case."""
        if self._mixture.lower_share(word) < 0.5:
            return False
        for index in self._indexes:
            uses, capitalized = index.count(word)
            if uses < _PLAIN_RATIO * capitalized:
                return False
        return True

    def confidence(self, word: int, capital_share: float | None) -> float:
        """Returns the probability that a word offered before any of its letters has the right capitals."""
        form, capitals = self.form_before(word, capital_share)
        if capitals is not Capitals.AS_SPELLED:
            return 1
        return max(form.lower_share, 1 - form.lower_share)

    def name_among(self, spellings: list[str], in_capitals: bool) -> str | None:
        """Returns the spelling that is part of a name here, as in "Labour Party", or None.

        The writer's own uses decide first, and then the model.
        """
        words = [word for word in map(self._lexicon.find, spellings) if word]
        uses = [use for word in words for use in self._writers_uses(word) if not use.written.islower()]
        for use in reversed(uses):
            is_same_name = use.previous == self.previous if self._follows_capital else use.votes == 1
            if is_same_name or (in_capitals and use.written.isupper()):
                return fold(use.written)
        if self._follows_capital and (found := self._mixture.model_with(words[0])):
            model, place = found
            match = model.look_up(self._cursor.last_words, words[0])
            if match.order > 1 and match.is_capital:
                return model.model.vocabulary.folded(place)
        return None

    def form_before(self, word: int, capital_share: float | None) -> tuple[Form, Capitals]:
        """Returns a word's form before any letter is typed, and the capitals that still have to be applied.

        `capital_share` is the network's probability of a capital, which is interpolated with the votes.
        """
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
        return Form(capitalized, own + _NETWORK_WEIGHT * (1 - capital_share - own)), Capitals.AS_SPELLED

    def _choose_form(self, word: int) -> Form:
        """Takes the model's form unless the writer's text gives reason to doubt it. Then it counts votes."""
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
        votes, lower = self.votes(word, of_model), self._lexicon.folded(word)
        for_lower = votes.pop(lower, 0)
        if not (for_capitals := sum(votes.values())):
            return Form(lower, 1)
        return Form(max(votes, key=votes.__getitem__), for_lower / (for_lower + for_capitals))

    def _ask_model(self, word: int, trusts_context: bool) -> Form | None:
        """Returns the form that a model gives the word here, or None if no model has it."""
        if not (found := self._mixture.model_with(word)):
            return None
        (model, place), folded = found, self._lexicon.folded(word)
        vocabulary = model.model.vocabulary
        spelling, share = vocabulary.spelling(place), vocabulary.lower_shares.item(place)
        if fold(spelling) != folded:
            spelling = with_case_of(spelling, folded)
        if spelling == folded:
            return Form(spelling, 1)
        follows_known_word = model.place(self.previous) and self._lexicon.is_word(self.previous)
        if share and follows_known_word and (trusts_context or self._follows_capital):
            match = model.look_up(self._cursor.last_words, word)
            if match.order > 1 and match.is_capital:
                if self._follows_capital and share >= 0.5:
                    return Form(spelling, _LOWER_IN_A_NAME, continues_name=True)
                share = min(share, _SEEN_CAPITALIZED)
            elif match.order > 1:
                share = max(share, _SEEN_LOWER)
        return Form(spelling, share)

    def votes(self, word: int, of_model: Form | None) -> dict[str, float]:
        """Returns the votes for each way of writing the word, from the writer's uses and the model's form."""
        votes = defaultdict[str, float](float)
        if of_model:
            votes[of_model.spelling] += _MODEL_VOTES * (1 - of_model.lower_share)
            votes[self._lexicon.folded(word)] += _MODEL_VOTES * of_model.lower_share
        follows_word = self._lexicon.is_word(self.previous)
        uses = self._writers_uses(word)
        # Headings and a screenplay's cues are in capitals whatever the word, so they are the last resort.
        if (of_model and of_model.lower_share < 0.5) or not all(use.is_in_all_capitals for use in uses):
            uses = [use for use in uses if not use.is_in_all_capitals]
        for use in uses:
            is_alike = follows_word and use.previous == self.previous
            is_too_long_for_acronym = use.is_in_all_capitals and len(use.written) > _LONGEST_ACRONYM
            written = capitalize(fold(use.written)) if is_too_long_for_acronym else use.written
            votes[written] += _SAME_NEIGHBOUR_VOTES if is_alike else use.votes
        return votes

    def _writers_uses(self, word: int) -> list[_SpellingSeen]:
        """Returns the latest uses of a word in the indexes and in the text just before the cursor."""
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
        if self._indexes and len(at := self._cursor.recent_uses(word)[-_USES_ASKED:]):
            tokens = self._cursor.tokens
            following = np.minimum(at + 1, len(tokens) - 1)
            found += self._describe(tokens.at(at - 1), tokens.at(at), tokens.at(following))
        return found

    def _describe(self, previous: Tokens, uses: Tokens, following: Tokens) -> list[_SpellingSeen]:
        """Turns uses into votes. One counts for less where its position explains its capital."""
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
