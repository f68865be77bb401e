"""The one filter that every suggestion passes before it is shown. Each refusal names its reason.

The rules that need more than a line are in `repetition.py`, `facts.py`, `sensitive.py` and `blocklist.py`.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property

from nextword_lsp.complete import facts, repetition
from nextword_lsp.complete.blocklist import Blocklist
from nextword_lsp.complete.sensitive import completes_harmful_phrase, is_in_generalization
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.ranking.verbatim import VerbatimMatch
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.masking.unlabelled import secret_spans
from nextword_lsp.text.tokens import is_word, split_chunk

_REACH = 200  # characters of the lines above, where a phrase or a clause may have begun


class Slot(Enum):
    """Where a suggestion would be shown. The less choice the writer has, the stricter the rules are."""

    LIST = auto()
    FIRST = auto()  # the top of the list, which Tab takes without a look
    GHOST = auto()


class Refusal(Enum):
    """Why a suggestion is withheld. `explanation.py` has a sentence for each reason."""

    BLOCKED = auto()  # by the setting `blockedWords`
    SECRET = auto()  # it looks like part of a password, an address or a private number
    HARMFUL_PHRASE = auto()  # it would complete a phrase of self-harm or threat
    GENERALIZATION = auto()  # it would continue a clause such as "<group> are"
    RARE_WORD = auto()  # it was written once and is in no model, so it may be private
    TOO_FEW_PLACES = auto()  # it would repeat text that stands in only one or two other places
    GUESSED_FIGURE = auto()  # it is a figure on which the earlier text does not agree
    CONTRADICTED = auto()  # this document has another name or figure beside the same word
    VERSIONS_DIFFER = auto()  # earlier versions of the sentence differ in just this word
    MISSPELLED = auto()  # it would copy or follow a misspelling
    UNOPENED_BRACKET = auto()  # it would close a link that has not been opened


class Filter:
    """Judges the suggestions for one word start. Each method returns None for what may be shown."""

    def __init__(self, cursor: Cursor, speller: Speller, blocklist: Blocklist) -> None:
        self._cursor, self._blocklist = cursor, blocklist
        self._speller, self._mixture = speller, speller.mixture
        self._before = cursor.above[-_REACH:] + cursor.line.removesuffix(cursor.term)

    def judge_word(self, text: str, typed: str, slot: Slot, confidence: float = 0) -> Refusal | None:
        """Judges a predicted word or a correction, which would take the place of the `typed` letters."""
        cursor, mixture = self._cursor, self._mixture
        is_asked_for = bool(typed) and slot is not Slot.GHOST
        if refusal := self.judge_text(text, is_asked_for):
            return refusal
        if not cursor.learned:
            return None
        if repetition.is_rare_word(cursor, mixture, text, typed):
            return Refusal.RARE_WORD
        if typed or slot is Slot.LIST:
            return None
        if mixture.lead.language.is_figure(text):
            return Refusal.GUESSED_FIGURE
        if repetition.repeats_word(cursor, mixture, text, confidence):
            return Refusal.TOO_FEW_PLACES
        if facts.is_contradicted_guess(cursor, mixture, text):
            return Refusal.CONTRADICTED
        return None

    def judge_match(
        self, text: str, match: VerbatimMatch, matches: Sequence[VerbatimMatch], confidence: float
    ) -> Refusal | None:
        """Judges ghost text that is copied from the writer's own text.

        `text` runs from the start of the word or term to the end of the match's next unit.
        """
        cursor, mixture, unit = self._cursor, self._mixture, match.unit
        if cursor.is_hidden:
            return Refusal.SECRET
        following = match.uses[0].following[len(unit) :]
        if refusal := self.judge_text(text) or self.judge_continuation(text, unit, following):
            return refusal
        if cursor.term:
            return Refusal.TOO_FEW_PLACES if repetition.repeats_term(cursor, match) else None
        if facts.versions_differ(cursor.line, match, matches):
            return Refusal.VERSIONS_DIFFER
        if mixture.lead.language.is_figure(unit) and not facts.all_agree(cursor, match, matches):
            return Refusal.GUESSED_FIGURE
        if not match.uses[0].is_here and facts.is_contradicted(cursor, mixture, text, following):
            return Refusal.CONTRADICTED
        if "]" in unit and "[" not in self._before.rpartition("]]")[2] + text:
            return Refusal.UNOPENED_BRACKET
        words = [form for chunk in unit.split() for form in split_chunk(chunk) if is_word(form)]
        if self._speller.follows_misspelling or not all(map(self._speller.is_spelled_right, words)):
            return Refusal.MISSPELLED
        if repetition.is_rare_word(cursor, mixture, text, ""):
            return Refusal.RARE_WORD
        if repetition.repeats_match(cursor, mixture, text, match, confidence):
            return Refusal.TOO_FEW_PLACES
        return None

    def judge_text(self, text: str, is_asked_for: bool = False) -> Refusal | None:
        """Applies the rules that hold for any suggestion.

        `is_asked_for` marks a word in the list that the writer has begun to type. Only the blocklist can
        refuse such a word.
        """
        if self._blocklist.forbids(self._before, text):
            return Refusal.BLOCKED
        if is_asked_for:
            return None
        if self._is_in_generalization:
            return Refusal.GENERALIZATION
        if completes_harmful_phrase(self._before, text):
            return Refusal.HARMFUL_PHRASE
        return None

    def judge_continuation(self, text: str, added: str, following: str) -> Refusal | None:
        """Refuses `added`, which ends `text`, if it is part of a secret that runs on into `following`."""
        end = len(self._before) + len(text)
        start = end - len(added.lstrip())
        spans = secret_spans(self._before + text + following)
        return Refusal.SECRET if any(first < end and last > start for first, last in spans) else None

    @cached_property
    def _is_in_generalization(self) -> bool:
        return is_in_generalization(self._before)
