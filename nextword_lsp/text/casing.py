"""Capitals: what a use of a word says of its spelling, and which form fits the cursor."""

from enum import Enum

from nextword_lsp.text.tokens import capitalize, fold

# Above this share of lower-case uses, a word that is typed in lower case stays so.
_ALSO_LOWER = 0.12


class Capitals(Enum):
    AS_SPELLED = 0
    FIRST = 1
    ALL = 2


def capital_weight(previous: str) -> float:
    """How much a capital after this token shows that the word always has one."""
    if previous == "," or (previous[0].isalpha() and previous.islower()):
        return 1.0
    # After another capital it may be a title; after punctuation, a sentence start.
    return 0.2 if previous[0].isalpha() else 0.01


def fit_case(spelling: str, lower_share: float, typed: str, capitals: Capitals) -> str:
    """`spelling` is the word's usual form with capitals, if it has one."""
    lower = fold(spelling)
    word = lower if lower_share >= 0.5 else spelling
    if not typed:
        return word if capitals is Capitals.AS_SPELLED else _raise(word, capitals)
    if typed == typed.lower():
        return lower if lower_share >= _ALSO_LOWER else spelling
    if typed[1:] == typed[1:].lower():
        is_acronym = len(typed) > 1 and word.isupper()
        word = lower if is_acronym and lower_share >= _ALSO_LOWER else word
        return word.upper() if capitals is Capitals.ALL and len(typed) == 1 else capitalize(word)
    if spelling.startswith(typed):
        return spelling
    return word.upper() if typed.isupper() else typed + word[len(typed) :]


def _raise(word: str, capitals: Capitals) -> str:
    if capitals is Capitals.ALL:
        return word.upper()
    # iPhone and macOS keep their first letter.
    return capitalize(word) if word.islower() else word
