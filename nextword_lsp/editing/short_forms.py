"""The setting `shortForms`: checks its entries, and finds the short form that a text ends in."""

from collections.abc import Mapping
from typing import NamedTuple

import regex

from nextword_lsp.text.tokens import capitalize, fold, normalize

_LONGEST_SHORT_FORM = 40  # characters
_LONGEST_TEXT = 10_000
_LAST_CHUNK = regex.compile(r"(?r)[^\s—–|]+\Z")
_OPENERS = "([{\"'“‘„«»¿¡*_~>"
_CONTROL = regex.compile(r"(?V1)[[\p{Cc}\p{Cs}]--[\t\r\n]]")
# Addresses, code and names such as "iPhone" keep their case.
_PLAIN_WORD = regex.compile(r"(?<!\S)(?![^\s/@`]*[/@`]|\p{Ll}+\p{Lu})\S+")


class Expansion(NamedTuple):
    """A short form as it was typed, and the text that it stands for."""

    typed: str
    text: str


def find_problem(short_form: str, text: object) -> str:
    """Returns a sentence that says why an entry cannot be used, or "" if it can."""
    if not short_form or any(map(str.isspace, short_form)):
        cause = "a short form is one word, with no spaces"
    elif len(short_form) > _LONGEST_SHORT_FORM:
        cause = f"a short form has at most {_LONGEST_SHORT_FORM} characters"
    elif not _LAST_CHUNK.fullmatch(short_form):
        cause = "a short form cannot hold a long dash or a |"
    elif not isinstance(text, str) or not text.strip():
        cause = "it needs a text, in quotes, to stand for"
    elif len(text) > _LONGEST_TEXT:
        cause = f"its text has more than {_LONGEST_TEXT:,} characters"
    elif _CONTROL.search(short_form + text):
        cause = "it holds a control character"
    else:
        return ""
    return f'nextword.shortForms cannot use "{short_form}": {cause}.'


class ShortForms:
    """The usable entries. One in lower case is found in any case, and one with capitals only as it is."""

    def __init__(self, entries: Mapping[str, object]) -> None:
        self.problems: list[str] = []
        self._texts: dict[str, str] = {}
        for short_form, text in dict(entries).items():
            if problem := find_problem(short_form, text):
                self.problems.append(problem)
            else:
                self._texts[normalize(short_form)] = str(text).strip()

    def __bool__(self) -> bool:
        return bool(self._texts)

    def ending(self, before: str) -> Expansion | None:
        """Returns the short form that `before` ends in, if only opening marks precede it in its word."""
        found = _LAST_CHUNK.search(before[-2 * _LONGEST_SHORT_FORM :].removeprefix("\ufeff"))
        chunk = found[0] if found else ""
        for start in range(len(chunk) - len(chunk.lstrip(_OPENERS)) + 1):
            if text := self._expand(normalize(chunk[start:])):
                return Expansion(chunk[start:], text)
        return None

    def _expand(self, typed: str) -> str | None:
        """Returns the text of a short form, capitalized or in all capitals if it was typed that way."""
        if typed in self._texts or not (text := self._texts.get(fold(typed))):
            return self._texts.get(typed)
        if typed.isupper() and sum(map(str.isalpha, typed)) > 1:
            return _PLAIN_WORD.sub(lambda word: word[0].upper(), text)
        return capitalize(text) if _PLAIN_WORD.match(text) else text
