"""Finds the words that typed letters may be a mistake for, with a noisy channel model.

A correction's score is how likely the word is here, times how likely the writer was to type these letters for
it. `complete/suggester.py` merges corrections with completions. `complete/autocorrect.py` picks clear ones.
"""

from collections.abc import Iterable
from typing import NamedTuple

from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.mix import Mix
from nextword_lsp.spelling.joining import Segmentation, as_compound, with_any_separator, with_apostrophe
from nextword_lsp.spelling.mistakes import (
    CLEARLY,
    LETTER_WEIGHT,
    PERHAPS,
    explain,
    is_real,
    is_vouched_for,
)
from nextword_lsp.spelling.search import edits_between, search
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.tokens import fold, is_term, is_unspaced, search_key

# If the words that start with the letters have less than this share of the mix, corrections are sought.
_UNLIKELY = 1e-4

_SHORTEST = 3  # letters
_FAR_FETCHED = -4.5  # the least log10 of a likelihood, before the allowance for each letter
_NEGLIGIBLE = 1e-4  # a correction that scores below this fraction of the best is dropped
_COMMON_PHRASE = 2e-7  # the share of the mix from which a missing separator is pointed out unasked
# The weight of the unigram probability in a correction's prior. It is high because people who make mistakes
# also put words in unusual places.
_OUT_OF_CONTEXT = 0.6
# A mistake's likelihood is scaled up against completions, as a writer who looks at the list has often
# finished the word. It is scaled less for fewer letters, which are more often the right start of a word.
_MISTAKE = 50
# The scale is multiplied by the second number for each letter that is missing to the first.
_WHOLE_WORD, _FOR_EACH_LETTER_LESS = 6, 0.35


class Correction(NamedTuple):
    """A word or phrase that the writer may have meant."""

    word: int  # the word id of its first token
    score: float  # the word's score in the mix, times the likelihood
    likelihood: float  # of the typed letters, where the first letters of the word have 1
    more: str = ""  # the rest of a correction that has several tokens, as " lot" is in "a lot"


class Corrector:
    """Finds corrections for the word at one position. Every method returns the best one first."""

    def __init__(self, cursor: Cursor, speller: Speller, mix: Mix) -> None:
        self._cursor, self._lexicon, self._speller, self._mix = cursor, cursor.lexicon, speller, mix
        self._mixture = speller.mixture

    def while_typing(self, typed: str, fitting: float) -> list[Correction]:
        """Returns corrections of an unfinished word.

        `fitting` is the total score of the words that start with the letters. The full search runs only if
        that is low.
        """
        is_unlikely = fitting < _UNLIKELY * self._mix.total and len(typed) >= _SHORTEST
        if not is_unlikely or self._is_right(typed):
            return self._of_real_word(typed, _NEGLIGIBLE * fitting)
        key, folded = search_key(typed), self._lexicon.folded
        # Words that start with the letters are completions, which the ranker scores better.
        return [
            some
            for some in self._search(typed, self._mix.scores, may_go_on=True)
            if not search_key(folded(some.word))[:-1].startswith(key)
        ]

    def of_finished(self, typed: str, only_if_wrong: bool) -> list[Correction]:
        """Returns corrections of a whole word.

        Set `only_if_wrong` if the writer has not asked about the word: it then has to look like a mistake.
        """
        folded = fold(typed)
        own = self._score(self._lexicon.find(folded))
        if self._is_right(typed) or (only_if_wrong and is_real(folded, self._mixture, self._lexicon)):
            return self._of_real_word(typed, own if only_if_wrong else _NEGLIGIBLE * own)
        if only_if_wrong and self._mixture.is_unknown_language:
            return []
        if only_if_wrong and not self._is_suspect(typed):
            readings = with_any_separator(folded, self._mixture, self._lexicon)
            return self._best_of(readings, _COMMON_PHRASE * self._mix.total)
        return self._search(typed, self._mix.scores, may_go_on=False)

    def all_explanations(self, typed: str) -> list[Correction]:
        """Returns the corrections that autocorrect chooses among.

        They include offensive words, so that a typo of one is not corrected to some other word.
        """
        chances, model = self._mix.scores.copy(), self._mixture.lead
        chances[model.hidden] += model.unigram_probabilities[model.hidden] * self._mix.total
        return self._search(typed, chances, may_go_on=False, for_slips=True)

    def _is_suspect(self, typed: str) -> bool:
        """Returns whether an unknown word is close enough to a common one to be taken for a mistake."""
        explanation = explain(fold(typed), self._mixture, self._lexicon)
        is_one_edit = edits_between(search_key(typed), explanation.meant) <= 1
        # A capital suggests a name, unless one edit leads to a word that would have the capital too.
        is_plain = typed.islower() or (is_one_edit and (explanation.is_name or self._speller.expects_capital))
        return explanation.suspicion > (PERHAPS if is_plain else CLEARLY)

    def _is_right(self, typed: str) -> bool:
        """Returns whether it is a word that a model vouches for, or a name or term of the writer's."""
        folded = fold(typed)
        if is_term(folded) or is_unspaced(folded):
            return True
        if not (word := self._lexicon.find(folded)):
            return False
        if self._cursor.uses(word):
            return not self._speller.is_misspelled(word)
        return is_vouched_for(word, typed, self._mixture)

    def _of_real_word(self, typed: str, least: float) -> list[Correction]:
        """Returns the corrections of a word that looks right, which may only add an apostrophe or a ligature.

        Accents need no correction, because letters without them match as completions.
        """
        if self._mixture.is_unknown_language:
            return []
        return self._best_of(with_apostrophe(fold(typed), self._mixture, self._lexicon), least)

    def _best_of(self, readings: Iterable[Segmentation], least: float) -> list[Correction]:
        found = [some for some in self._scored(readings) if some.score > least]
        return sorted(found, key=lambda some: -some.score)

    def _search(
        self, typed: str, chances: Floats, may_go_on: bool, for_slips: bool = False
    ) -> list[Correction]:
        """Runs the full search: similar words, missing separators and new compounds."""
        key, folded, mixture, lexicon = search_key(typed), fold(typed), self._mixture, self._lexicon
        if self._mixture.is_unknown_language:
            # No model knows this language, so only the writer's own words can be meant.
            uses = self._cursor.all_uses[: len(chances)]
            chances = chances[: len(uses)] * (uses > 0)
        own = lexicon.find(folded)
        weight = _MISTAKE * _FOR_EACH_LETTER_LESS ** max(0, _WHOLE_WORD - len(key))
        least = 10 ** (_FAR_FETCHED - LETTER_WEIGHT * len(key))
        found = [
            Correction(word, self._chance(word) * likelihood * weight, likelihood)
            for word, likelihood in search(key, lexicon, chances, may_go_on, for_slips)
            if likelihood > least and lexicon.is_word(word) and word != own
        ]
        if not self._mixture.is_unknown_language:
            # A missing separator is a typo and no misspelling, so it is scaled up only for autocorrect.
            scale = max(1, weight) if for_slips else 1
            found += self._scored(with_any_separator(folded, mixture, lexicon), scale)
            if may_go_on:
                lower_share = None if self._speller.expects_capital else float(typed.islower())
                found += self._scored(as_compound(folded, lower_share, mixture, lexicon), weight)
        found.sort(key=lambda some: (-some.score, lexicon.folded(some.word)))
        return [some for some in found if some.score > _NEGLIGIBLE * found[0].score]

    def _scored(self, readings: Iterable[Segmentation], weight: float = 1) -> list[Correction]:
        found = []
        for first, rest, likelihood in readings:
            if self._lexicon.is_word(first):
                score = self._score(first)
            else:  # The mix has no score for an elided word, which is never offered alone.
                score = self._mixture.probability(self._cursor.last_words, first) * self._mix.total
            if score:
                found.append(Correction(first, score * likelihood * weight, likelihood, rest))
        return found

    def _chance(self, word: int) -> float:
        """Returns a word's prior: its score in the mix, interpolated with its unigram probability."""
        unigram = float(self._mixture.lead.unigram_probabilities.take(word, mode="clip")) * self._mix.total
        return _OUT_OF_CONTEXT * unigram + (1 - _OUT_OF_CONTEXT) * self._score(word)

    def _score(self, word: int | None) -> float:
        return float(self._mix.scores.take(word, mode="clip")) if word else 0
