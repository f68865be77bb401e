"""Finds the labels in a line that announce a secret, such as "Password:" or "the PIN is"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from nextword_lsp.privacy import label_words as known
from nextword_lsp.text.markdown.patterns import compiled
from nextword_lsp.text.tokens import search_key


class Label(NamedTuple):
    end: int
    is_sure: bool  # False if it may well be ordinary prose, so it hides as little as will do
    is_title: bool  # its value is still to come


class _Noun(NamedTuple):
    start: int
    end: int
    is_clear: bool


# In words: a longer text is no longer the name of a thing.
_LONGEST_NAME = 5
_LONGEST_NOUN = 3
# In characters: how far from its noun a label can begin or end.
_REACH = 80

_IS_CLEAR = {
    **{noun.replace(" ", ""): False for noun in known.VAGUE_NOUNS},
    **{noun.replace(" ", ""): True for noun in known.CLEAR_NOUNS},
}
_LAST_WORDS = frozenset([*_IS_CLEAR, *(noun.split()[-1] for noun in known.VAGUE_NOUNS + known.CLEAR_NOUNS)])
_SMALL_WORDS = known.SENTENCE_WORDS | {"the", "to", "of", "and", "in", "for"}

# `may_hold_label` works on bytes, where one call lowers the case and splits at all that is no letter.
# Where a noun's last word is a very common one, its first word is the clue.
_COMMON_WORDS = {"word", "words", "number", "name", "question", "questions", "answer", "answers", "details"}
_CLUES = (_LAST_WORDS - _COMMON_WORDS) | {"seed", "recovery", "backup", "wallet", "security", "maiden"}
_CLUES_IN_WORDS = (
    "pass",
    "pwd",
    "nnwort",
    "woord",
    "senord",
    "skode",
    "salasana",
    "key",
    "token",
    "secret",
    "?",
)
_FOREIGN_LETTER = b"?"


def _simplified(byte: int) -> bytes:
    if 0xC3 <= byte <= 0xEF and byte != 0xE2:  # these start a letter in UTF-8; 0xE2 starts punctuation
        return _FOREIGN_LETTER
    return bytes([byte]).lower() if bytes([byte]).isalpha() else b" "


_SIMPLIFY = b"".join(map(_simplified, range(256)))

# Splits the name of a variable too: "dbPassword", "APIKey", "PASSWORD_2".
_WORD = regex.compile(r"(?:\p{Lu}\p{M}*+)+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lo}{1,2}")
_UNSPACED_TOPIC = re.compile("|".join(known.UNSPACED_TOPICS))
_CLAUSE = regex.compile(r"(?r)(?:[^.!?;,:|(。，：]|[.!?](?=\w))*+")
_WRAPPING = r"""[\s*_`"'”’»\])]*+"""
_SEPARATOR = rf"""(?P<between> (?: [^:=：＝.!?;,。，] | [.!?](?=\w) ){{0,{_REACH}}}? )
    (?: (?P<colon> [:=：＝]++ (?!//|(?<=\d:)\d\d\b) >? ) | \s[-–]++\s | -> | [—→⇒] )
    (?: [*_`]++ (?=\s|$) )?"""
_SUFFIX = rf"(?: _\w++ | \s?\#?\d++ | \s?\([^()]*+\) )? {_WRAPPING}"  # "TOKEN_PROD", "Key 2", "PIN (bank)"
_VALUE_IN_SENTENCE = rf"""\ (?= ["“'`]\w ) | \ ?(?:{"|".join(known.UNSPACED_COPULAS)}) (?= \s*+ [!-~「“] )"""
_GIVEN_AS = r"\b (?: (?:re)?set | changed? ) \ (?:\S+\ ){0,3} $"
_GAP = r"[*_`\]]*+ (?: \s | (?<![a-zA-Z])[a-zA-Z\d] )"  # Chinese and Japanese need no space
_PUNCTUATION = r"""[*_`"”]*+ [.!?,;。]"""
_SENTENCE_END = r"""[^\W\d] [)"”’*_]*+ [.!?…] [)"”’*_]*+ (?:\s|$) | [。！？]"""


def may_hold_label(text: str) -> bool:
    """A quick test that most lines fail."""
    letters = text.encode("utf-8", "replace").translate(_SIMPLIFY).decode()
    for clue in _CLUES_IN_WORDS:
        if clue in letters:
            return True
    return not _CLUES.isdisjoint(letters.split())


def find_labels(text: str, is_heading: bool = False) -> Iterator[Label]:
    """`text` is the content of a line, or of a table's cell."""
    for noun in _find_nouns(text):
        clause = _CLAUSE.match(text, max(0, noun.start - _REACH), noun.start)
        assert clause
        lead = _words_of(clause[0])
        label = _before_separator(text, noun, lead)
        if not label and noun.is_clear:
            label = _in_sentence(text, noun, lead)
        if not label and noun.start <= _REACH:
            label = _standing_alone(text, noun, is_heading)
        if not label and noun.is_clear:
            label = _before_last_word(text, noun, lead)
        if label:
            yield label


def is_sentence(text: str) -> bool:
    """Whether a line reads as prose, and not as a name, a value or a row of random words."""
    text = text[: 4 * _REACH]
    words = text.split()
    if compiled(_SENTENCE_END).search(text) and (len(words) >= 3 or "。" in text):
        return True
    small = sum(word in _SMALL_WORDS for word in map(search_key, words))
    if re.search(r"[:=]\s*\S+\s*$", text):
        return False
    return len(words) >= 3 and small >= 1 and (text.lstrip(" *_[")[:1].isupper() or small > len(words) / 5)


def _find_nouns(text: str) -> list[_Noun]:
    nouns: list[_Noun] = []
    words = list(_WORD.finditer(text))
    for at, word in enumerate(words):
        if _may_end_noun(word[0]) and (noun := _longest_noun(words[max(0, at + 1 - _LONGEST_NOUN) : at + 1])):
            if nouns and nouns[-1].end > noun.start:
                nouns.pop()
            nouns.append(noun)
    if not text.isascii():
        found = compiled("|".join(known.UNSPACED_NOUNS)).finditer(text)
        nouns += [_Noun(*noun.span(), is_clear=True) for noun in found]
    return sorted(nouns)


@lru_cache(maxsize=4096)
def _may_end_noun(word: str) -> bool:
    key = search_key(word)
    return key in _LAST_WORDS or key.endswith(known.COMPOUND_ENDS)


def _longest_noun(words: list[regex.Match[str]]) -> _Noun | None:
    """The noun that ends with the last of these words."""
    last = words[-1]
    for first in words:
        written = last.string[first.start() : last.end()]
        key = re.sub(r"[ _'’-]", "", search_key(written))
        if key in _IS_CLEAR:
            is_plainly_meant = written in ("PIN", "PINs") or (key == "secrets" and len(words) == 1)
            return _Noun(first.start(), last.end(), _IS_CLEAR[key] or is_plainly_meant)
    if search_key(last[0]).endswith(known.COMPOUND_ENDS):
        return _Noun(*last.span(), is_clear=True)
    return None


def _words_of(text: str) -> list[str]:
    return [search_key(word) for word in _WORD.findall(text)]


def _is_name(words: list[str]) -> bool:
    """Whether the words can be part of a secret's name, as "old guest wifi" can."""
    if len(words) > _LONGEST_NAME or _UNSPACED_TOPIC.search("".join(words)):
        return False
    return known.SENTENCE_WORDS.isdisjoint(words) and known.TOPICS.isdisjoint(words)


def _is_qualifier(words: list[str]) -> bool:
    """Whether the words after a noun can tell which secret is meant, as "for the bank" can."""
    named = [word for word in words if word not in known.LINKS]
    return _is_name(words) and known.TOPICS_AFTER.isdisjoint(named[:1])


def _has_value(text: str, start: int) -> bool:
    return compiled(r"[^\W_]").search(text, start) is not None


def _before_separator(text: str, noun: _Noun, lead: list[str]) -> Label | None:
    """As in "Password for the bank: ..." and "API_KEY=..."."""
    separator = compiled(_SEPARATOR).match(text, noun.end)
    if not separator:
        return None
    end, between = separator.end(), _words_of(separator["between"])
    is_title = not _has_value(text, end)
    has_only_suffix = compiled(_SUFFIX).fullmatch(separator["between"]) is not None
    if not noun.is_clear:
        goes_on_as_prose = bool(lead) and not _SMALL_WORDS.isdisjoint(text[end : end + _REACH].split())
        is_label = has_only_suffix and bool(separator["colon"]) and not goes_on_as_prose
        return Label(end, is_sure=False, is_title=is_title) if is_label else None
    if between and between[-1] in known.COPULAS:
        between.pop()
    if _is_name(lead) and (has_only_suffix or _is_qualifier(between)):
        return Label(end, is_sure=True, is_title=is_title)
    is_linked = has_only_suffix or not between or between[0] in known.LINKS
    if separator["colon"] and is_linked and len(between) <= _LONGEST_NAME:
        return Label(end, is_sure=False, is_title=is_title)
    return None


def _in_sentence(text: str, noun: _Noun, lead: list[str]) -> Label | None:
    """As in "the password for the router is ..." and "I changed the PIN to ..."."""
    if given := compiled(_VALUE_IN_SENTENCE).match(text, noun.end):
        return Label(given.end(), is_sure=False, is_title=False)
    following = list(compiled(r"\S+").finditer(text, noun.end, noun.end + _REACH))
    following = [word for word in following if _has_value(word[0], 0)]
    words = [search_key(word[0].strip("*_,.;!?")) for word in following]
    if "with" in lead[-2:] and words and _is_value(words) and following[0].start() == noun.end + 1:
        return Label(noun.end, is_sure=False, is_title=False)
    verbs = known.COPULAS
    if not lead:
        verbs -= {"are"}  # "Passwords are ..."
    if not known.INDEFINITES.isdisjoint(lead[-2:]):
        verbs -= {"is", "was"}  # "A password is ..."
    if compiled(_GIVEN_AS).search(" ".join([*lead, ""])):
        verbs |= {"to"}
    for at, word in enumerate(words[: _LONGEST_NAME + 1]):
        if compiled("[.,;!?]\\s").search(text, noun.end, following[at].start()):
            break
        if word in verbs and (at == 0 or words[0] in known.LINKS):
            value = words[at + 1 :]
            if value and not _is_value(value):
                return None
            return Label(following[at].end(), is_sure=False, is_title=not value)
    return None


def _is_value(words: list[str]) -> bool:
    """Whether the words after "the password is" may be one, as "stored in a file" may not."""
    first = words[0]
    if first in known.PREDICATES or first in known.LINKS or not _is_qualifier([first]):
        return False
    goes_on = len(words) > 1 and (words[1] in _SMALL_WORDS or words[1] in known.LINKS)
    is_adverb = first.endswith("ly") and len(words) > 1 and words[1].endswith(("ed", "ing", "al", "ive"))
    return not (is_adverb or (first.endswith(("ed", "ing", "ly", "ble")) and goes_on))


def _standing_alone(text: str, noun: _Noun, is_heading: bool) -> Label | None:
    """As in the heading "Work passwords", or the short line "wifi password ..."."""
    lead, rest = _words_of(text[: noun.start]), text[noun.end :]
    if not _is_name(lead) or compiled(_SENTENCE_END).search(text, 0, noun.start):
        return None
    tail = [word for word in _words_of(rest[: 2 * _REACH]) if word not in known.LISTINGS]
    if not tail or compiled(_SUFFIX).fullmatch(rest):
        return _ending_line(text, noun, lead, is_heading)
    if not noun.is_clear or not compiled(_GAP).match(text, noun.end) or not _is_qualifier(tail[:1]):
        return None
    if is_sentence(text) and (compiled(_SENTENCE_END).search(rest) or not _is_name(tail)):
        return None
    if tail[0] in known.LINKS:
        is_sure = is_heading and tail[0] not in known.LOOSE_LINKS
        return Label(noun.end, is_sure, is_title=True) if _is_qualifier(tail) else None
    if is_heading:
        # "Password sprawl" is about sprawl, but a plural is no such modifier: "Passwords old".
        return Label(noun.end, is_sure=text[noun.end - 1] in "sS" and len(tail) == 1, is_title=True)
    return Label(noun.end, is_sure=True, is_title=False)


def _ending_line(text: str, noun: _Noun, lead: list[str], is_heading: bool) -> Label | None:
    rest = text[noun.end :]
    if compiled(_PUNCTUATION).match(rest) or (not noun.is_clear and len(lead) > 1):
        return None
    if noun.is_clear and not is_heading and compiled(r"\d{3}").search(rest):
        return Label(noun.end, is_sure=True, is_title=False)  # the number is its value
    may_be_activity = bool(lead) and lead[0].endswith("ing")  # "Salting passwords", but "Banking passwords"
    return Label(len(text), is_sure=noun.is_clear and not may_be_activity, is_title=True)


def _before_last_word(text: str, noun: _Noun, lead: list[str]) -> Label | None:
    """As in "The network is Home, password ..."."""
    last = compiled(r"\ ++ (\S++) \s*+ $").match(text, noun.end)
    if last and _is_name(lead) and _is_value(_words_of(last[1]) or [""]):
        return Label(noun.end, is_sure=False, is_title=False)
    return None
