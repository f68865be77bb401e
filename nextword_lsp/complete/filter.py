"""The one gate for what may be shown. The list, ghost text and an explicit request all pass through it."""

from functools import cached_property

from nextword_lsp.complete.blocklist import Blocklist
from nextword_lsp.complete.sensitive import is_in_generalization
from nextword_lsp.languages.blend import Blend
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.shelf import to_bytes
from nextword_lsp.text.masking.strings import secret_spans
from nextword_lsp.text.tokens import fold, is_term, is_word, normalize

HABIT = 3  # places in other files. What stands in fewer is not recited
_LIKELY_ANYWAY = 0.02  # a word with this chance would be offered without those places
_LIKELY_AT_ALL = 0.002
_SHARE_OF_A_CLAIM = 0.6  # of a ghost's confidence must have other grounds
_LETTERS_OF_A_STRANGER = 3  # typed, before a word that might be an unlabelled secret is offered
_REACH = 200  # characters of the lines above, where a phrase or a clause may have begun


class Gate:
    """For the place where a word, or a term, starts. It serves each of its letters."""

    def __init__(self, cursor: Cursor, blend: Blend, blocklist: Blocklist) -> None:
        self._cursor, self._blend, self._blocklist = cursor, blend, blocklist
        self._before = cursor.above[-_REACH:] + cursor.line.removesuffix(cursor.term)

    @cached_property
    def lets_models_volunteer(self) -> bool:
        """After a word of harm, or the name of a group of people, the likely guess may be hurtful."""
        cursor = self._cursor
        return not is_in_generalization(f"{cursor.above[-_REACH:]}{cursor.lead} {' '.join(cursor.joined)}")

    def allows(self, text: str, typed: str = "", claim: float = 0, goes_on: str = "") -> bool:
        """`text` finishes or mends the `typed` letters. Ghost text gives its confidence as a `claim`.

        If the text is copied from the writer's own, `goes_on` is what followed it there.
        """
        if self._blocklist.forbids(self._before, text) or (goes_on and self._touches_a_secret(text, goes_on)):
            return False
        if not self._cursor.learned:
            return True
        if self._cursor.term or not is_word(folded := fold(normalize(text))):
            return bool(typed) or not self._recites_as_written(text)
        if (word := self._cursor.lexicon.find(folded)) is None:
            return True
        is_guessed_figure = claim and not (typed or goes_on) and self._blend.lead.language.is_figure(text)
        if is_guessed_figure or self._is_stranger(word, folded, typed):
            return False
        return bool(typed) or not self._recites(word, max(_LIKELY_ANYWAY, claim * _SHARE_OF_A_CLAIM))

    def _is_stranger(self, word: int, folded: str, typed: str) -> bool:
        """A word that was used once, and that no model has."""
        cursor = self._cursor
        if self._blend.model_with(word) or cursor.uses(word) != 1:
            return False
        stem = cursor.lexicon.find(folded.rpartition("'")[0])
        if stem and cursor.uses(stem):
            return False
        assert cursor.learned
        is_from_elsewhere = cursor.learned.workspace.count(word)[0] > 0
        return is_term(folded) or (is_from_elsewhere and len(typed) < _LETTERS_OF_A_STRANGER)

    def _recites(self, word: int, chance: float) -> bool:
        """Whether the word owes this chance to following these words in a place or two elsewhere."""
        cursor = self._cursor
        assert cursor.learned
        # A word of those places alone is put forward after any words, so their line could come shuffled.
        is_theirs = 0 < cursor.learned.workspace.count(word)[0] == cursor.uses(word) < HABIT
        if is_theirs and self._blend.probability(cursor.last_words, word) < _LIKELY_AT_ALL:
            return True
        here, elsewhere = (library.followers(cursor.last_words) for library in cursor.learned)
        for followers in elsewhere:
            places = followers.value_of(word)
            if not places:
                return False
            if places >= chance * followers.values.sum():
                is_own = places >= HABIT or here[0].value_of(word)
                return not is_own and self._blend.probability(cursor.last_words, word) < chance
        return False

    def _recites_as_written(self, text: str) -> bool:
        """The same for numbers, code and markup, which tokens do not tell apart."""
        cursor = self._cursor
        assert cursor.learned
        if not text[-1:].isalnum():
            return False
        lead = "" if cursor.term else " ".join(cursor.line.split(" ")[-2:])
        here, elsewhere = (library.places_of(to_bytes(lead + text)) for library in cursor.learned)
        return not (here or elsewhere >= HABIT)

    def _touches_a_secret(self, text: str, goes_on: str) -> bool:
        """The text may be a part of a longer string, which is judged whole."""
        start, end = len(self._before), len(self._before) + len(text)
        return any(
            first < end and last > start for first, last in secret_spans(self._before + text + goes_on)
        )
