"""Tells from the last tokens whether the next word starts a sentence or continues text in all capitals.

This depends on the position alone. `truecasing.py` combines it with what is known about each word.
"""

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import CAPITALIZED, NO_TOKENS
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.text.casing import Capitals
from nextword_lsp.text.tokens import CLOSING_QUOTE, ITEM, NUMBER, OPENERS, OPENING_QUOTE, SENTENCE_ENDS

_LAST_TOKENS = 6  # tokens that are searched for the end of a sentence
_STYLE_TOKENS = 300  # tokens that are searched for sentences that start in lower case
_LOWER_CASE_SENTENCES = 3  # after so many of those in a row, no capital is expected
_LONGEST_ABBREVIATION = 7  # letters
_USES_ASKED = 6  # uses of a possible abbreviation that are read from each source


def expected_capitals(cursor: Cursor, mixture: Mixture) -> Capitals:
    """Returns the capitals that the position of the cursor calls for, whatever the word."""
    last = cursor.tokens[-_LAST_TOKENS:].pairs()
    if len(last) > 1 and all(_is_all_capitals(cursor.lexicon, mixture, *token) for token in last[-2:]):
        return Capitals.ALL
    if _starts_sentence(cursor, mixture, last) and not _starts_in_lower_case(cursor):
        return Capitals.FIRST
    return Capitals.AS_SPELLED


def _is_all_capitals(lexicon: Lexicon, mixture: Mixture, word: int, spelling: int) -> bool:
    """Returns whether a token is in all capitals although the word is usually in lower case."""
    if spelling <= CAPITALIZED or not lexicon.is_word(word):
        return False
    return mixture.lower_share(word) > 0.5 and lexicon.form(word, spelling).isupper()


def _starts_sentence(cursor: Cursor, mixture: Mixture, last: list[tuple[int, int]]) -> bool:
    """Returns whether a sentence has ended, whatever quotes or brackets have closed or opened since."""
    lexicon, words = cursor.lexicon, [BOUNDARY_ID] * 3 + [word for word, _ in last]
    while (opener := lexicon.folded(words[-1])) in OPENERS:
        words.pop()
        if opener == OPENING_QUOTE and lexicon.folded(words[-1]) == ",":
            return True
    mark = lexicon.folded(words[-1])
    if mark in (CLOSING_QUOTE, ")"):
        return lexicon.folded(words[-2]) == "." and not _is_abbreviation(cursor, mixture, words[-3])
    if mark == ".":
        return not (_ends_in_initials(lexicon, words) or _is_abbreviation(cursor, mixture, words[-2]))
    return mark in SENTENCE_ENDS or mark == mixture.lead.language.question_mark or words[-1] == BOUNDARY_ID


def _ends_in_initials(lexicon: Lexicon, words: list[int]) -> bool:
    """Returns whether the last tokens are two letters, each with a full stop, as in "z. B."."""
    first, stop, second, _ = map(lexicon.folded, words[-4:])
    return stop == "." and all(len(letter) == 1 and letter.isalpha() for letter in (first, second))


def _is_abbreviation(cursor: Cursor, mixture: Mixture, word: int) -> bool:
    """Returns whether the model lists the word as an abbreviation, or the writer uses it as one.

    The writer does so if most of its latest uses are followed by a full stop that does not end the sentence.
    """
    lexicon, place = cursor.lexicon, mixture.lead.place(word)
    if place and mixture.lead.model.vocabulary.abbreviations[place]:
        return True
    if not cursor.learned or not lexicon.is_word(word) or len(lexicon.folded(word)) > _LONGEST_ABBREVIATION:
        return False
    recent = cursor.tokens
    places = (recent[:-2].words() == word).nonzero()[0][-_USES_ASKED:]
    uses = [index.latest_uses(word, _USES_ASKED, offsets=(1, 2)) for index in cursor.learned]
    stops = NO_TOKENS.join([recent.at(places + 1), *(stops for stops, _ in uses)]).pairs()
    followers = NO_TOKENS.join([recent.at(places + 2), *(followers for _, followers in uses)]).pairs()
    goes_on = [
        lexicon.folded(stop) == "." and _continues(lexicon, *follower)
        for (stop, _), follower in zip(stops, followers, strict=True)
    ]
    return sum(goes_on) > len(goes_on) / 2


def _continues(lexicon: Lexicon, word: int, spelling: int) -> bool:
    """Returns whether a token after a full stop shows that the sentence goes on."""
    return not spelling if lexicon.is_word(word) else lexicon.folded(word) in (NUMBER, ",")


def _starts_in_lower_case(cursor: Cursor) -> bool:
    """Returns whether the last list item, or the last few sentences, began in lower case."""
    if not cursor.learned:
        return False
    lexicon, tokens = cursor.lexicon, cursor.tokens[-_STYLE_TOKENS:].pairs()
    needed = 1 if lexicon.form(*tokens[-1]) == ITEM else _LOWER_CASE_SENTENCES
    for at in range(len(tokens) - 2, -1, -1):
        word, spelling = tokens[at + 1]
        if tokens[at] == tokens[-1] and lexicon.is_word(word):
            needed -= 1
            if spelling or not needed:
                return not spelling
    return False
