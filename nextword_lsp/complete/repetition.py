"""The filter's privacy rules: text that stands in only one or two other places is not written out again.

All of these need a cursor that has learned from the writer's text.
"""

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.segment import to_bytes
from nextword_lsp.ranking.verbatim import VerbatimMatch
from nextword_lsp.text.tokens import fold, is_term, is_word, normalize, split_chunk

# Text from other files is repeated only if it stands in at least this many places.
LEAST_PLACES = 3
# A word with this probability in the models would be offered without those places, so it reveals nothing.
_LIKELY_ANYWAY = 0.02
# The probability in the models that a word needs if the writer has used it only in those places.
_LIKELY_AT_ALL = 0.002
# The models alone must also account for this share of a suggestion's confidence.
_INDEPENDENT_SHARE = 0.6
# How many letters must be typed before a word that might be an unlabelled secret is offered.
_LETTERS_OF_A_RARE_WORD = 3


def is_rare_word(cursor: Cursor, mixture: Mixture, text: str, typed: str) -> bool:
    """Returns whether the text is a word that was used once and is in no model, and so may be a password."""
    assert cursor.learned
    word = cursor.lexicon.find(folded := fold(normalize(text)))
    if word is None or mixture.model_with(word) or cursor.uses(word) != 1 or not is_word(folded):
        return False
    stem = cursor.lexicon.find(folded.rpartition("'")[0])
    if stem and cursor.uses(stem):
        return False
    if is_term(folded):
        return True
    is_from_elsewhere = cursor.learned.workspace.count(word)[0] > 0
    if not is_from_elsewhere or len(typed) >= _LETTERS_OF_A_RARE_WORD:
        return False
    return not (text.istitle() and _followed_this_name(cursor, mixture, word))


def repeats_word(cursor: Cursor, mixture: Mixture, text: str, confidence: float) -> bool:
    """Returns whether a word is likely only because it followed the same words once or twice elsewhere."""
    assert cursor.learned
    if (word := cursor.lexicon.find(fold(normalize(text)))) is None:
        return False
    # A word that occurs only in those places can be predicted after any context, so their text could leak in
    # another order.
    is_only_there = 0 < cursor.learned.workspace.count(word)[0] == cursor.uses(word) < LEAST_PLACES
    if is_only_there and mixture.probability(cursor.last_words, word) < _LIKELY_AT_ALL:
        return True
    needed = max(_LIKELY_ANYWAY, confidence * _INDEPENDENT_SHARE)
    here, elsewhere = (index.followers(cursor.last_words) for index in cursor.learned)
    for followers in elsewhere:  # from the shortest context to the longest
        places = followers.value_of(word)
        if not places:
            return False
        if places >= needed * followers.values.sum():
            is_established = places >= LEAST_PLACES or here[0].value_of(word)
            return not is_established and mixture.probability(cursor.last_words, word) < needed
    return False


def repeats_match(
    cursor: Cursor, mixture: Mixture, text: str, match: VerbatimMatch, confidence: float
) -> bool:
    """Returns whether a verbatim match would repeat text that stands in too few places.

    Words are judged by their n-gram counts. Numbers, code and markup are judged as they are written.
    """
    if len(match.uses) == 1:
        forms = [fold(form) for chunk in match.unit.split() for form in split_chunk(chunk) if is_word(form)]
        if any(is_term(form) or cursor.lexicon.find(form) is None for form in forms):
            return True
    if is_word(normalize(text)):
        return repeats_word(cursor, mixture, text, confidence)
    return _repeats_as_written(cursor, " ".join(cursor.line.split(" ")[-2:]) + text)


def repeats_term(cursor: Cursor, match: VerbatimMatch) -> bool:
    """Does the same as `repeats_match` inside inline code, a link or a tag. Names of notes are exempt."""
    assert cursor.learned
    text = cursor.term + match.unit
    if cursor.learned.workspace.links_starting_with(text):
        return False
    finishes_word = cursor.term[-1].isalnum() and match.unit[0].isalnum()
    return len(match.uses) == 1 or (not finishes_word and _repeats_as_written(cursor, text))


def _repeats_as_written(cursor: Cursor, text: str) -> bool:
    assert cursor.learned
    if not text[-1:].isalnum():
        return False
    here, elsewhere = (index.places_of(to_bytes(text)) for index in cursor.learned)
    return not (here or elsewhere >= LEAST_PLACES)


def _followed_this_name(cursor: Cursor, mixture: Mixture, word: int) -> bool:
    """Returns whether the cursor follows a name that the word has followed before, as a surname does."""
    assert cursor.learned
    [(previous, has_capital)] = cursor.tokens[-1:].pairs()
    is_name = has_capital and cursor.lexicon.is_word(previous) and mixture.lower_share(previous) < 0.5
    return bool(is_name and cursor.learned.workspace.followers(cursor.last_words)[0].value_of(word))
