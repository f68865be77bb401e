"""Spells a suggestion as this writer would, and withholds the writer's own misspellings.

The list, ghost text and autocorrect all ask here. `truecasing.py` chooses the capitals, `variety.py` chooses
between spellings such as "color" and "colour", and `mistakes.py` says how much a word looks like a mistake.
"""

import re
from functools import cached_property

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.languages.names import TURKISH
from nextword_lsp.languages.varieties import Variety
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.spelling.mistakes import CLEARLY, LIKELY, explain, is_real
from nextword_lsp.spelling.truecasing import Truecaser
from nextword_lsp.spelling.variety import VarietyChooser
from nextword_lsp.text.casing import Capitals, fit_case, with_case_of
from nextword_lsp.text.tokens import fold

USES_OF_A_HABIT = 3  # a word that the writer has used so often is probably intended
_TURKISH = re.compile("[ıİğĞ]")
_TURKISH_REACH = 400  # characters above the cursor's line that are searched for Turkish letters


class Speller:
    """Spells and judges words for one position at which a word starts."""

    def __init__(self, cursor: Cursor, mixture: Mixture, spelling: str) -> None:
        """`spelling` is the value of the setting with that name: "auto", or a variety."""
        self.mixture, self._cursor, self._lexicon = mixture, cursor, cursor.lexicon
        self._variety = VarietyChooser(
            cursor, mixture.lead, None if spelling == "auto" else Variety(spelling)
        )
        self._truecaser = Truecaser(cursor, mixture)
        self._plain: dict[int, str] = {}

    @property
    def capitals(self) -> Capitals:
        return self._truecaser.capitals

    @property
    def expects_capital(self) -> bool:
        return self.capitals is not Capitals.AS_SPELLED

    @cached_property
    def follows_misspelling(self) -> bool:
        previous = self._truecaser.previous
        return self._lexicon.is_word(previous) and self.is_misspelled(previous)

    def is_known(self, folded: str) -> bool:
        """Returns whether a model or the writer's text has the word."""
        word = self._lexicon.find(folded)
        return word is not None and bool(self.mixture.model_with(word) or self._cursor.uses(word))

    def is_spelled_right(self, form: str) -> bool:
        """Returns whether a word is neither a misspelling nor ruled out by the `spelling` setting."""
        word = self._lexicon.find(folded := fold(form))
        return not (
            (word and self.is_misspelled(word)) or (form == folded and self._variety.is_unwanted(folded))
        )

    def spell(
        self, word: int, typed: str, is_typo: bool = False, capital_share: float | None = None
    ) -> str | None:
        """Returns the text to offer for a word id, given the letters that are typed so far.

        Returns None for a misspelling, and for a spelling of the other variety. `capital_share` is the
        network's probability that the word has a capital here.
        """
        if typed.islower() and (plain := self._plain.get(word) or self._find_plain(word)):
            return plain
        if self.is_misspelled(word):
            return None
        folded, letters = self._lexicon.folded(word), fold(typed)
        # After a typo, only the case of the first letter is known to be meant.
        typed = typed[:1] if is_typo and not typed.isupper() else typed
        (spelling, lower_share, _), capitals = self._truecaser.form_before(
            word, None if typed else capital_share
        )
        is_turkish = "i" in folded and (self._is_in_turkish or bool(_TURKISH.search(typed + folded)))
        text = fit_case(spelling, lower_share, typed, capitals, is_turkish)
        if (
            not (variant := self.mixture.lead.language.find_variant(folded))
            or self.mixture.is_unknown_language
        ):
            return text
        may_be_name = text != folded and (capitals is Capitals.AS_SPELLED or text.isupper())
        name = self._truecaser.name_among([folded, variant.other], text.isupper()) if may_be_name else None
        chosen = self._variety.choose(folded, variant, letters, name)
        return chosen and (text if chosen == folded else with_case_of(text, chosen))

    def case_confidence(self, word: int, capital_share: float | None) -> float:
        """Returns the probability that a word offered before any of its letters has the right capitals."""
        return self._truecaser.confidence(word, capital_share)

    def is_misspelled(self, word: int) -> bool:
        """Returns whether a word of the writer's is no name and no real word, but is close to one."""
        if self.mixture.model_with(word) or self.mixture.is_unknown_language:
            return False
        folded, votes = self._lexicon.folded(word), self._truecaser.votes(word, None)
        if _is_name(folded, votes) or is_real(folded, self.mixture, self._lexicon):
            return False
        # Repetition is the best sign of a right word, so only a dictionary can overrule it.
        is_habit = self._cursor.uses(word) >= USES_OF_A_HABIT
        if is_habit and not self.mixture.lead.language.is_in_dictionary:
            return False
        explanation = explain(folded, self.mixture, self._lexicon)
        # A word that was never written in lower case may be a name, even if it has only started sentences.
        has_excuse = not votes.get(folded) or (is_habit and not explanation.is_typical)
        is_alike = explanation.suspicion > (CLEARLY if has_excuse else LIKELY)
        return is_alike and self.mixture.may_correct(word, self._cursor)

    def is_writers_name(self, word: int) -> bool:
        """Returns whether the writer mostly capitalizes the word where no sentence starts."""
        return _is_name(self._lexicon.folded(word), self._truecaser.votes(word, None))

    def _find_plain(self, word: int) -> str:
        """The fast path: returns the word in lower case if nothing suggests another form, and else ""."""
        folded = self._lexicon.folded(word)
        if not self._truecaser.is_mostly_lower(word) or self.mixture.lead.language.find_variant(folded):
            return ""
        self._plain[word] = folded
        return folded

    @cached_property
    def _is_in_turkish(self) -> bool:
        """Whether i has a dotted capital here, as in Turkish, or in Azerbaijani, which has no model."""
        if not self.mixture.is_unknown_language:
            return self.mixture.lead.language.code == TURKISH
        return bool(_TURKISH.search(self._cursor.above[-_TURKISH_REACH:] + self._cursor.line))


def _is_name(folded: str, votes: dict[str, float]) -> bool:
    """Returns whether the forms with capitals have a whole vote, and no fewer than the lower-case form."""
    for_capitals = sum(count for spelling, count in votes.items() if spelling != folded)
    return for_capitals >= max(1, votes.get(folded, 0))
