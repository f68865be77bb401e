"""Tells whether a noun is a label, as in "Password: ..." or "the PIN is ...", and where its value stands."""

import re
from itertools import islice
from typing import NamedTuple

from nextword_lsp.text.masking.nouns import Hides, Noun
from nextword_lsp.text.sentences import SENTENCE_END
from nextword_lsp.text.tokens import search_key
from nextword_lsp.text.word_lists import read_list


class Label(NamedTuple):
    start: int  # of its value
    end: int
    below: Hides = Hides.NOTHING  # what it hides as a title, whose value is still to come


REACH = 60  # how many characters on either side of its noun belong to a label
_LONGEST_SENTENCE = 1000
_LONGEST_NAME = 5  # words
_LONGEST_TITLE = 2  # words beside the noun. More make an essay's title: "Signing commits with SSH keys"
_WORDS_TO_A_SMALL_ONE = 6  # at most, in prose. A full stop counts for two
_WORDS_OF_A_PHRASE = 4  # so many in a row, with no small word among them, are hardly prose

_LINKS = frozenset(map(search_key, read_list("links")))
_TALK = frozenset(map(search_key, read_list("talk")))
_SMALL_WORDS = _LINKS | _TALK
_WORD = re.compile(r"[^\W\d_]+")
_CHUNK = re.compile(r"[^\s,;|]++|[,;|]")
_CLAUSE_END = re.compile(r"[;,:|(，：]")
_VERB = r"""(?: ['’]s | \ (?:is|was|are|will\ be|has\ been|ist|lautet|est|es|é|è|jest|e[\u0300\u0301]) )
    (?: \ now | \ (?:set|reset|changed)\ to )? :? (?=\ ) | [是为為は]"""
_BRIDGE = re.compile(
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
_VALUE_SIGN = re.compile(rf"(?: [:=：＝] | {_VERB} ) \W*+ (?P<first> \S*+ )", re.VERBOSE)
_SHORT_LABEL = re.compile(r"\W*+(?:[^\s:]++ ?){1,3}+:")


def read_label(text: str, noun: Noun, start: int) -> Label | None:
    """The noun's sentence begins at `start`."""
    is_clear = noun.hides is Hides.ALL
    bridge = _BRIDGE.match(text, noun.end)
    between = _words(bridge["between"]) if bridge else []
    if not is_clear and (between or not bridge):
        return None
    lead = _words(_CLAUSE_END.split(text[max(start, noun.start - REACH) : noun.start])[-1])
    is_sure = is_clear and _is_name(lead) and _is_name(between)
    is_linked = not between or (between[0] in _LINKS and len(between) <= _LONGEST_NAME)
    if not bridge or not (is_linked or (is_sure and bridge["colon"])):
        return _bare_value(text, noun, lead)

    start = bridge.end()
    if _NO_VALUE.match(text, start):
        return _title(text, noun, bridge, is_sure)
    if bridge["verb"]:
        return Label(start, _value_end(text, start)) if is_clear else None
    if is_sure:
        return Label(start, len(text))
    end = _sentence_end(text, start)
    is_value = (bridge["colon"] and (is_clear or not lead)) or _value_end(text, start) == end
    return Label(start, end) if is_value and (is_clear or bridge["colon"]) else None


def possible_values(text: str, noun: Noun, start: int, end: int) -> list[tuple[int, int]]:
    """Where the value of an everyday noun such as "key" could stand, in the sentence from `start` to `end`.

    In a terse note, that is anywhere. In prose, it is the next word, and what follows the first "is" or
    colon, unless a small word shows that the sentence just goes on: "The key finding is that ...".
    """
    near = text[max(start, noun.start - REACH) : min(end, noun.end + REACH)]
    if end > len(text) and _TALK.isdisjoint(_words(near)):
        return [(start, end)]
    limit = min(end, noun.end + _LONGEST_SENTENCE)
    places = [word.span()] if (word := _WORD_AFTER.match(text, noun.end, limit)) else []
    if (sign := _VALUE_SIGN.search(text, noun.end, limit)) and not _ends_value(sign["first"]):
        places.append((sign.start("first"), end))
    return places


def _title(text: str, noun: Noun, bridge: re.Match[str], is_sure: bool) -> Label | None:
    """As in "Here are my passwords:" and "Work passwords"."""
    if bridge["colon"]:
        return Label(bridge.end(), len(text), noun.hides if is_sure else min(noun.hides, Hides.VALUES))
    others = _words(f"{text[max(0, noun.start - REACH) : noun.start]} {bridge['between']}")
    if not _is_name(others) or (len(others) > 1 and not is_sure):
        return None
    is_plain = is_sure and len(others) <= _LONGEST_TITLE
    return Label(noun.end + 1, len(text), noun.hides if is_plain else min(noun.hides, Hides.VALUES))


def is_sentence(text: str) -> bool:
    """Whether a line reads as prose, and not as a name, a value or a row of random words."""
    text = text[: 4 * REACH]
    words = _words(text)
    if len(words) < 2 or _SHORT_LABEL.match(text) or text.lstrip(" *_[")[:1].islower():
        return "。" in text
    small = sum(word in _SMALL_WORDS for word in words)
    has_stop = SENTENCE_END.search(text) is not None
    return small + 2 * has_stop > len(words) / _WORDS_TO_A_SMALL_ONE


def _bare_value(text: str, noun: Noun, lead: list[str]) -> Label | None:
    """As in "wifi password ...", "use password ... to log in" and "changed the PIN to ..."."""
    gap = _NEXT_WORD.match(text, noun.end)
    if not gap or (gap[0].startswith(" to") and {"set", "reset", "changed"}.isdisjoint(lead)):
        return None
    start, end = gap.end(), _value_end(text, gap.end())
    if start == end or not text[start].isalnum():
        return Label(start, end)
    if end == _sentence_end(text, start) and _is_name(lead) and not is_sentence(text):
        return Label(start, len(text))
    return Label(start, start + len(text[start : min(end, start + REACH)].split()[0].rstrip(",")))


def _value_end(text: str, start: int) -> int:
    """Before the first small word or comma. A quotation or a row of random words fills the sentence."""
    end = _sentence_end(text, start)
    chunks = list(islice(_CHUNK.finditer(text, start, end), 2 * _WORDS_OF_A_PHRASE))
    words = [chunk[0] for chunk in chunks if chunk[0] != ","][:_WORDS_OF_A_PHRASE]
    is_phrase = len(words) == _WORDS_OF_A_PHRASE and not any(map(_ends_value, words))
    if is_phrase or (words and words[0][0] in "\"“'`"):
        return end
    return next((chunk.start() for chunk in chunks if _ends_value(chunk[0])), end)


def _ends_value(chunk: str) -> bool:
    return chunk in ",;|" or search_key(re.split("['’]", chunk)[0].strip(":*_()")) in _SMALL_WORDS


def _sentence_end(text: str, start: int) -> int:
    end = SENTENCE_END.search(text, start, start + _LONGEST_SENTENCE)
    return end.start() if end else len(text)


def _words(text: str) -> list[str]:
    return _WORD.findall(search_key(text))


def _is_name(words: list[str]) -> bool:
    """Whether the words can be part of a secret's name, as "old guest wifi" can."""
    return len(words) <= _LONGEST_NAME and _TALK.isdisjoint(words)
