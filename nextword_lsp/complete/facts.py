"""The filter's rules for facts, which keep one note's names and figures from being copied into another.

Notes that follow a template share most of their words and differ in just these, so a likely continuation can
be a false statement. The rules compare "items": words, numbers and the marks that separate them.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

import regex

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.line_index import LONGEST_MATCH
from nextword_lsp.learning.segment import to_bytes
from nextword_lsp.ranking.verbatim import Occurrence, VerbatimMatch
from nextword_lsp.text.sentences import SENTENCE_END, last_sentence_start
from nextword_lsp.text.tokens import fold, normalize

_ITEM = regex.compile(
    r"""\d+ (?: [.,:/-] \d+ )* | [\p{L}\p{M}]+
      | [!?,;\n] | (?<! \b\p{Lu}\p{Ll}{1,3} ) \.   # marks that keep words apart, unlike the stop of "Mrs."
    """,
    regex.VERBOSE,
)
# How many characters on either side of a word are searched for its neighbours.
_REACH = 45
# A unigram probability. Words above it, such as "the" and "of", stand beside every name, so sharing such a
# neighbour is no sign that two names play the same part.
_TOO_COMMON = 0.012
_SHORTEST_SHARED_TEXT = 16  # bytes that two sentences must share to be versions of one line


class _Fact(Enum):
    """The kinds of item that can contradict another of the same kind."""

    NAME = auto()
    FIGURE = auto()


def is_contradicted(cursor: Cursor, mixture: Mixture, text: str, following: str = "") -> bool:
    """Returns whether `text` has a name or a figure, and the document has another beside the same word.

    For example, "Mrs Abernathy" is contradicted in a document that has "Mrs Delacroix", and "500 mg" in one
    that has "250 mg". `following` is what came after `text` where it was copied from.
    """
    if text.islower() and text.isalpha() and not mixture.lead.language.is_figure(text):
        return False
    before, own = _items(cursor.line[-_REACH:])[-1:] or ["\n"], _items(text)
    items = [*before, *own, *_items(following[:_REACH])[:1], "\n"]
    for at in range(1, len(own) + 1):
        kind = _kind_of(items, at, cursor, mixture)
        for side in (-1, 1) if kind else ():
            others = _facts_beside(items[at + side], -side, cursor, mixture)
            if any(other_kind is kind and other != items[at] for other, other_kind in others):
                return True
    return False


def is_contradicted_guess(cursor: Cursor, mixture: Mixture, text: str) -> bool:
    """Applies `is_contradicted` to a predicted word that has followed the last word only in other files."""
    assert cursor.learned
    if text.islower() or (word := cursor.lexicon.find(fold(text))) is None:
        return False
    here, elsewhere = (index.followers(cursor.last_words)[0].value_of(word) for index in cursor.learned)
    return bool(elsewhere and not here) and is_contradicted(cursor, mixture, text)


def versions_differ(line: str, match: VerbatimMatch, matches: Sequence[VerbatimMatch]) -> bool:
    """Returns whether two earlier sentences differ in this word alone, as "left knee" and "right knee" do."""
    if len(matches) == 1 or not match.unit[-1].isalnum():
        return False
    start = to_bytes(line[last_sentence_start(line + "x") :].strip())
    shared = min(len(start), LONGEST_MATCH - 1)

    def endings(some: VerbatimMatch) -> set[str]:
        return {_rest_of_sentence(use, some.unit) for use in some.uses if use.length >= shared}

    own = {ending for ending in endings(match) if shared + len(ending) >= _SHORTEST_SHARED_TEXT}
    others = [
        other for other in matches if other.unit[-1:].isalnum() and fold(other.unit) != fold(match.unit)
    ]
    return bool(own) and any(own & endings(other) for other in others)


def all_agree(cursor: Cursor, figure: VerbatimMatch, matches: Sequence[VerbatimMatch]) -> bool:
    """Returns whether several earlier sentences began as this one has, and all went on with this figure."""
    line, above = cursor.line + cursor.written, cursor.above
    if figure.unit.startswith(" "):
        line = line.removesuffix(" ")
    if start := last_sentence_start(line + "x"):
        lead = line[start:]
    elif line.rstrip(" *").endswith(":"):
        lead = above[above.rstrip().rfind("\n") + 1 :] + line  # a label's subject stands above it
    else:
        lead = "\n" + line
    written = to_bytes(lead)
    alike = [match for match in matches for use in match.uses if use.text.endswith(written, 0, use.at)]
    return len(alike) > 1 and all(match is figure for match in alike)


def _facts_beside(
    word: str, side: int, cursor: Cursor, mixture: Mixture
) -> Iterator[tuple[str, _Fact | None]]:
    """Yields each item, with its kind, that stands before (`side` -1) or after (1) a word in the document."""
    assert cursor.learned
    word_id = cursor.lexicon.find(fold(word))
    if not word.isalpha() or (word_id and mixture.probability([], word_id) > _TOO_COMMON):
        return
    for passage in (cursor.line, *cursor.learned.document.passages_with(word, _REACH)):
        # The first and the last item of a passage may be cut short, so they are never yielded.
        items = _items(passage) if passage is not cursor.line else ["\n", *_items(passage), "\n"]
        for at in range(1, len(items) - 1):
            if items[at - side] == word:
                yield items[at], _kind_of(items, at, cursor, mixture)


def _kind_of(items: Sequence[str], at: int, cursor: Cursor, mixture: Mixture) -> _Fact | None:
    item = items[at]
    if mixture.lead.language.is_figure(item):
        return _Fact.FIGURE
    if not item[0].isupper() or item.isupper():
        return None
    may_start_sentence = not items[at - 1].isalnum()
    is_ordinary_word = mixture.lower_share(cursor.lexicon.find(fold(item)) or 0) > 0.5
    return None if may_start_sentence and is_ordinary_word else _Fact.NAME


def _items(text: str) -> list[str]:
    items: list[str] = _ITEM.findall(normalize(text))
    return items


def _rest_of_sentence(use: Occurrence, unit: str) -> str:
    rest = use.following[len(unit) :][: 2 * _REACH].partition("\n")[0]
    end = SENTENCE_END.search(rest)
    return rest[: end.start()] if end else rest
