"""Decides whether a noun is a label, as in "Password: ..." or "the PIN is ...", and finds its value.

`secrets.py` calls this for each noun that `nouns.py` finds. The rules tell a note from prose by its function
words, such as "the" and "is", which prose has and the name or the value of a secret mostly lacks.
"""

import re
from itertools import islice
from typing import NamedTuple

from nextword_lsp.text.masking.nouns import Mask, Noun
from nextword_lsp.text.sentences import SENTENCE_END
from nextword_lsp.text.tokens import search_key
from nextword_lsp.text.word_lists import read_list


class Label(NamedTuple):
    """The range of a label's value."""

    start: int
    end: int
    # A label with no value on its line is a title, and this is the mask for the lines below it.
    below: Mask = Mask.NOTHING


REACH = 60  # The number of characters on either side of a noun that can belong to its label.
_LONGEST_SENTENCE = 1000  # In characters.
_LONGEST_NAME = 5  # In words, on either side of the noun.
# In words, apart from the noun. A longer title is probably an article's: "Signing commits with SSH keys".
_LONGEST_TITLE = 2
_WORDS_PER_FUNCTION_WORD = 6  # A sentence has a function word more often than once in so many words.
_PASSPHRASE_WORDS = 4  # So many words in a row without a function word may be a passphrase.

# Linking words can be part of a secret's name, as in "password for the router". Sentence words, such as "you"
# and "should", cannot.
_LINKING_WORDS = frozenset(map(search_key, read_list("links")))
_SENTENCE_WORDS = frozenset(map(search_key, read_list("talk")))
_FUNCTION_WORDS = _LINKING_WORDS | _SENTENCE_WORDS
_WORD = re.compile(r"[^\W\d_]+")
_CHUNK = re.compile(r"[^\s,;|]++|[,;|]")
_CLAUSE_END = re.compile(r"[;,:|(，：]")
_VERB = r"""(?: ['’]s | \ (?:is|was|are|will\ be|has\ been|ist|lautet|est|es|é|è|jest|e[\u0300\u0301]) )
    (?: \ now | \ (?:set|reset|changed)\ to )? :? (?=\ ) | [是为為は]"""
# Matches from the end of a noun to the start of its value: a suffix, the rest of the label (`between`), and
# then a colon, a dash, a verb or the end of the line.
_SEPARATOR = re.compile(
    rf"""(?: _\w++ | \s?\#?\d\d?\b | \s?\([^()]{{0,{REACH}}}+\) )?   # "TOKEN_PROD", "Key 2", "PIN (bank)"
    (?P<between> (?: [^:=：＝.!?;,。，|] | \.(?=\w) ){{0,{REACH}}}? )
    (?: (?P<colon> [:=：＝]++ (?!//|(?<=\d:)\d\d\b) >? ) | (?P<dash> \s[-–]++\s | -> | [—→⇒] ) | (?P<end> $ )
      | (?P<verb> {_VERB} ) )
    (?: [*_`]++ (?=\s|$) )?""",
    re.VERBOSE,
)
_NO_VALUE = re.compile(r"[\W_]*+$")
_NEXT_WORD = re.compile(r"""(?: to)?\s++(?=[\w"“'`])""")
_WORD_AFTER = re.compile(r"(?: to\b)?\W*+\S*+")
_VALUE_AFTER_SEPARATOR = re.compile(rf"(?: [:=：＝] | {_VERB} ) \W*+ (?P<first> \S*+ )", re.VERBOSE)
_SHORT_LABEL = re.compile(r"\W*+(?:[^\s:]++ ?){1,3}+:")


def read_label(text: str, noun: Noun, start: int) -> Label | None:
    """Returns the label that the noun is part of, if any. The noun's sentence begins at `start`."""
    is_secret_noun = noun.mask is Mask.ALL
    separator = _SEPARATOR.match(text, noun.end)
    between = _words(separator["between"]) if separator else []
    if not is_secret_noun and (between or not separator):
        return None
    words_before = _words(_CLAUSE_END.split(text[max(start, noun.start - REACH) : noun.start])[-1])
    is_certain = is_secret_noun and _is_name(words_before) and _is_name(between)
    is_linked = not between or (between[0] in _LINKING_WORDS and len(between) <= _LONGEST_NAME)
    if not separator or not (is_linked or (is_certain and separator["colon"])):
        return _value_without_separator(text, noun, words_before)

    start = separator.end()
    if _NO_VALUE.match(text, start):
        return _read_title(text, noun, separator, is_certain)
    if separator["verb"]:
        return Label(start, _value_end(text, start)) if is_secret_noun else None
    if is_certain:
        return Label(start, len(text))
    end = _sentence_end(text, start)
    is_value = (separator["colon"] and (is_secret_noun or not words_before)) or _value_end(text, start) == end
    return Label(start, end) if is_value and (is_secret_noun or separator["colon"]) else None


def possible_values(text: str, noun: Noun, start: int, end: int) -> list[tuple[int, int]]:
    """Returns the ranges that could hold the value of an everyday noun such as "key".

    The noun's sentence runs from `start` to `end`. In a terse note, the value can be anywhere in it. In
    prose, it can be the next word, or what follows the first "is" or colon. A function word there shows that
    no value follows, as in "The key finding is that ...".
    """
    near = text[max(start, noun.start - REACH) : min(end, noun.end + REACH)]
    if end > len(text) and _SENTENCE_WORDS.isdisjoint(_words(near)):
        return [(start, end)]
    limit = min(end, noun.end + _LONGEST_SENTENCE)
    places = [word.span()] if (word := _WORD_AFTER.match(text, noun.end, limit)) else []
    if (value := _VALUE_AFTER_SEPARATOR.search(text, noun.end, limit)) and not _ends_value(value["first"]):
        places.append((value.start("first"), end))
    return places


def _read_title(text: str, noun: Noun, separator: re.Match[str], is_certain: bool) -> Label | None:
    """Reads a label that has no value on its line, such as "Here are my passwords:" or "Work passwords"."""
    if separator["colon"]:
        return Label(separator.end(), len(text), noun.mask if is_certain else min(noun.mask, Mask.VALUES))
    others = _words(f"{text[max(0, noun.start - REACH) : noun.start]} {separator['between']}")
    if not _is_name(others) or (len(others) > 1 and not is_certain):
        return None
    is_plain = is_certain and len(others) <= _LONGEST_TITLE
    return Label(noun.end + 1, len(text), noun.mask if is_plain else min(noun.mask, Mask.VALUES))


def is_sentence(text: str) -> bool:
    """Whether a line reads as prose, and not as a name, a value or a row of random words."""
    text = text[: 4 * REACH]
    words = _words(text)
    if len(words) < 2 or _SHORT_LABEL.match(text) or text.lstrip(" *_[")[:1].islower():
        return "。" in text
    function_words = sum(word in _FUNCTION_WORDS for word in words)
    has_stop = SENTENCE_END.search(text) is not None
    # A full stop is as much evidence as two function words.
    return function_words + 2 * has_stop > len(words) / _WORDS_PER_FUNCTION_WORD


def _value_without_separator(text: str, noun: Noun, words_before: list[str]) -> Label | None:
    """Finds the value in "wifi password ...", "use password ... to log in" or "changed the PIN to ..."."""
    gap = _NEXT_WORD.match(text, noun.end)
    if not gap or (gap[0].startswith(" to") and {"set", "reset", "changed"}.isdisjoint(words_before)):
        return None
    start, end = gap.end(), _value_end(text, gap.end())
    if start == end or not text[start].isalnum():
        return Label(start, end)
    if end == _sentence_end(text, start) and _is_name(words_before) and not is_sentence(text):
        return Label(start, len(text))
    return Label(start, start + len(text[start : min(end, start + REACH)].split()[0].rstrip(",")))


def _value_end(text: str, start: int) -> int:
    """Returns where a value ends: before the first function word or comma.

    A quotation or a passphrase runs to the end of the sentence.
    """
    end = _sentence_end(text, start)
    chunks = list(islice(_CHUNK.finditer(text, start, end), 2 * _PASSPHRASE_WORDS))
    words = [chunk[0] for chunk in chunks if chunk[0] != ","][:_PASSPHRASE_WORDS]
    is_passphrase = len(words) == _PASSPHRASE_WORDS and not any(map(_ends_value, words))
    if is_passphrase or (words and words[0][0] in "\"“'`"):
        return end
    return next((chunk.start() for chunk in chunks if _ends_value(chunk[0])), end)


def _ends_value(chunk: str) -> bool:
    return chunk in ",;|" or search_key(re.split("['’]", chunk)[0].strip(":*_()")) in _FUNCTION_WORDS


def _sentence_end(text: str, start: int) -> int:
    end = SENTENCE_END.search(text, start, start + _LONGEST_SENTENCE)
    return end.start() if end else len(text)


def _words(text: str) -> list[str]:
    return _WORD.findall(search_key(text))


def _is_name(words: list[str]) -> bool:
    """Whether the words can be part of a secret's name, as "old guest wifi" can."""
    return len(words) <= _LONGEST_NAME and _SENTENCE_WORDS.isdisjoint(words)
