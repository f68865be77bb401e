"""Tells whether a noun is a label, as in "Password: ..." or "the PIN is ...", and where its value stands."""

import re
from itertools import islice
from typing import NamedTuple

from nextword_lsp.privacy.nouns import Hides, Noun
from nextword_lsp.privacy.word_list import read_list
from nextword_lsp.text.sentences import SENTENCE_END
from nextword_lsp.text.tokens import search_key


class Label(NamedTuple):
    start: int  # of its value
    end: int
    below: Hides = Hides.NOTHING  # what it hides as a title, whose value is still to come


REACH = 60  # how many characters on either side of its noun belong to a label
_LONGEST_NAME = 5  # words
_LONGEST_TITLE = 2  # words beside the noun. More make an essay's title: "Signing commits with SSH keys"
_WORDS_OF_A_PHRASE = 4  # so many in a row, with no small word among them, are hardly prose

_LINKS = frozenset(map(search_key, read_list("links")))
_TALK = frozenset(map(search_key, read_list("talk")))
_SMALL_WORDS = _LINKS | _TALK
_WORD = re.compile(r"[^\W\d_]+")
_CHUNK = re.compile(r"[^\s,;|]++|[,;|]")
_CLAUSE_END = re.compile(r"[;,:|(，：]")
_BRIDGE = re.compile(
    rf"""(?: _\w++ | \s?\#?\d\d?\b | \s?\([^()]{{0,{REACH}}}+\) )?   # "TOKEN_PROD", "Key 2", "PIN (bank)"
    (?P<between> (?: [^:=：＝.!?;,。，|] | \.(?=\w) ){{0,{REACH}}}? )
    (?: (?P<colon> [:=：＝]++ (?!//|(?<=\d:)\d\d\b) >? ) | (?P<dash> \s[-–]++\s | -> | [—→⇒] ) | (?P<end> $ )
      | (?P<verb> \ (?:is|was|are|ist|lautet|est|es|é|è|jest|e[\u0300\u0301])
                  (?: \ now | \ (?:set|reset|changed)\ to )? (?=\ ) | [是为為は] ) )
    (?: [*_`]++ (?=\s|$) )?""",
    re.VERBOSE,
)
_NO_VALUE = re.compile(r"[\W_]*+$")
_NEXT_WORD = re.compile(r"""(?: to)?\s++(?=[\w"“'`])""")
_SHORT_LABEL = re.compile(r"\W*+(?:[^\s:]++ ?){1,3}+:")


def read_label(text: str, noun: Noun, start: int) -> Label | None:
    """The noun's sentence begins at `start`."""
    bridge = _BRIDGE.match(text, noun.end)
    between = _words(bridge["between"]) if bridge else []
    is_clear = noun.hides is Hides.ALL
    if not is_clear and (between or not bridge):
        return None
    lead = _words(_CLAUSE_END.split(text[max(start, noun.start - REACH) : noun.start])[-1])
    is_sure = is_clear and _is_name(lead) and _is_name(between)
    is_linked = not between or (between[0] in _LINKS and len(between) <= _LONGEST_NAME)

    if bridge and (is_linked or (is_sure and bridge["colon"])):
        start = bridge.end()
        if _NO_VALUE.match(text, start):
            stands_alone = (is_sure or len(lead) <= 1) and _is_name(
                _words(text[max(0, noun.start - REACH) : noun.start]) + between
            )
            is_plain = is_sure and (bridge["colon"] or len(lead + between) <= _LONGEST_TITLE)
            below = noun.hides if is_plain else min(noun.hides, Hides.VALUES)
            if bridge["colon"]:
                return Label(start, len(text), below)
            return Label(noun.end + 1, len(text), below) if stands_alone else None
        if is_sure and not bridge["verb"]:
            return Label(start, len(text))
        if bridge["colon"] and (is_clear or not lead):
            return Label(start, _sentence_end(text, start))
        if is_clear or (noun.hides and bridge["colon"]):
            return Label(start, _value_end(text, start))
    return _bare_value(text, noun, lead) if is_clear else None


def is_sentence(text: str) -> bool:
    """Whether a line reads as prose, and not as a name, a value or a row of random words."""
    text = text[: 4 * REACH]
    words = _words(text)
    if len(words) < 3 or _SHORT_LABEL.match(text) or text.lstrip(" *_[")[:1].islower():
        return "。" in text
    small = sum(word in _SMALL_WORDS for word in words)
    return 6 * small >= len(words) or (len(words) < 12 and SENTENCE_END.search(text) is not None)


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
    return Label(start, start + len(text[start:end].split(None, 1)[0].rstrip(",")))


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
    return chunk in ",;|" or search_key(chunk.strip(":*_()")) in _SMALL_WORDS


def _sentence_end(text: str, start: int) -> int:
    end = SENTENCE_END.search(text, start)
    return end.start() if end else len(text)


def _words(text: str) -> list[str]:
    return _WORD.findall(search_key(text))


def _is_name(words: list[str]) -> bool:
    """Whether the words can be part of a secret's name, as "old guest wifi" can."""
    return len(words) <= _LONGEST_NAME and _TALK.isdisjoint(words)
