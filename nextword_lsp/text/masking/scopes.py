"""What a title governs: a file, a section, a list or the next paragraphs.

Each line has a depth. A heading's is its level, and blocks lie deeper the more they are nested.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.markdown.blocks import Line
from nextword_lsp.text.markdown.leaves import Kind
from nextword_lsp.text.masking.labels import is_sentence, read_label
from nextword_lsp.text.masking.nouns import Hides, Noun, find_nouns


class Scope(NamedTuple):
    depth: int  # a line that is less deep ends it
    hides: Hides
    is_awaited: bool = False  # nothing has come below its title yet


Scopes = tuple[Scope, ...]

_FILE = 0  # a file's name is a heading above all others
_BELOW_HEADINGS = 7
_TOP_PARAGRAPH = 8
_PARAGRAPHS = (Kind.PARAGRAPH, Kind.WRAPPED, Kind.TITLE, Kind.DIRECTIVE)
_TITLE_SETTING = re.compile(r"title\s*[:=]")
_NAME = re.compile(r"(?:^|[/\\])\.?([^./\\(]*)")  # without ".md", ".sync-conflict-2" or "(copy)"


def scopes_of_file(path: str) -> Scopes:
    """The names of a file and of its folders count as headings, but one that names passwords hides it all."""
    if names_passwords(path):
        return (Scope(_FILE, Hides.ALL),)
    return _section(_FILE, max(map(title_hides, _titles_in(path))))


@lru_cache(maxsize=64)  # The workspace's folders are judged again for each file.
def names_passwords(path: str) -> bool:
    """Whether a name in the path can only mean passwords, as "wifi-passwords.md" does."""
    return any(
        title_hides(title) is Hides.ALL and any(noun.is_password for noun in find_nouns(title))
        for title in _titles_in(path)
    )


def _titles_in(path: str) -> list[str]:
    return [re.sub(r"[-_]+", " ", name) for name in _NAME.findall(path)]


def title_hides(title: str) -> Hides:
    """One that only speaks of a password, as "Password reset" does, still hides what is strange."""
    most = Hides.NOTHING
    for noun in find_nouns(title):
        label = read_label(title, noun, 0)
        most = max(most, label.below if label else most, Hides.UNCOMMON if noun.hides is Hides.ALL else most)
    return most


def enter_line(scopes: Scopes, text: str, line: Line) -> tuple[Hides, Scopes]:
    """What the titles above a line hide in it, and which of them govern on."""
    if line.kind is Kind.SETTING and (title := _TITLE_SETTING.match(text)):
        return Hides.NOTHING, tuple({*scopes, *scopes_of_file(text[title.end() :].replace("/", " "))})
    is_empty = line.kind is Kind.ROW and line.start is None
    if not scopes or is_empty or line.kind in (Kind.BLANK, Kind.MARKUP, Kind.SETTING):
        return Hides.NOTHING, scopes
    depth, last = _depth_of(line), scopes[-1]
    kept = [scope for scope in scopes if scope.depth <= depth]
    if line.kind is Kind.UNDERLINE and last.is_awaited:
        return Hides.NOTHING, (*kept, *_section(line.level, last.hides))
    is_prose = is_sentence(text[line.start :])
    if is_prose and line.kind is Kind.PARAGRAPH:
        kept = [scope for scope in kept if scope.is_awaited or scope.depth < depth]
    hides = max([scope.hides for scope in kept], default=Hides.NOTHING)
    if hides is Hides.VALUES:
        hides = Hides.UNCOMMON if is_prose else Hides.ALL
    return hides, tuple(_met(scope, depth) if scope.is_awaited else scope for scope in kept)


def scopes_below(scopes: Scopes, text: str, line: Line, title: Hides, nouns: tuple[Noun, ...]) -> Scopes:
    """With those that a line opens, which hides this much as a title."""
    depth = _depth_of(line)
    if line.level:
        return scopes + _section(line.level, title_hides(text[line.start :]))
    if (
        line.kind is Kind.ITEM
        and any(noun.hides is Hides.ALL for noun in nouns)
        and not is_sentence(text[line.start :])
    ):
        scopes += (Scope(depth, Hides.UNCOMMON),)
    if title and "|" not in text:
        title = title if ":" in text else min(title, Hides.VALUES)
        scopes += (Scope(depth if line.kind in _PARAGRAPHS else depth + 1, title, is_awaited=True),)
    return tuple(dict.fromkeys(scopes))


def _depth_of(line: Line) -> int:
    """An item's paragraphs lie deeper than its marker, and less deep than the items within it."""
    return line.level or _BELOW_HEADINGS + 2 * line.depth + (line.kind in _PARAGRAPHS)


def _section(level: int, hides: Hides) -> Scopes:
    """The scopes that a heading opens. None hides whole sentences: a chapter may be headed "Secrets"."""
    if hides is Hides.VALUES:
        return Scope(level + 1, Hides.UNCOMMON), Scope(_TOP_PARAGRAPH, hides)
    return (Scope(level + 1, min(hides, Hides.VALUES)),) if hides else ()


def _met(scope: Scope, depth: int) -> Scope:
    """A list or a table is the value to its end. After a paragraph, the next may be anything."""
    if depth > scope.depth:
        return Scope(scope.depth + 1, scope.hides)
    return Scope(scope.depth, min(scope.hides, Hides.VALUES))
