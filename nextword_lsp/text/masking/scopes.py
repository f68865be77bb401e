"""Tracks the titles that mask the lines below them, for `secrets.py`.

A title is a file name, a heading, or a label with no value on its line, such as "Passwords:". It opens a
scope, which covers a file, a section, a list or the next paragraphs.

Scopes end by depth, as they do in a language that nests by indentation. A file's name has depth 0, and a
heading has its level, from 1 to 6. Other blocks are deeper than any heading, and deeper still when nested.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.markdown.blocks import Line
from nextword_lsp.text.markdown.leaves import Kind
from nextword_lsp.text.masking.labels import is_sentence, read_label
from nextword_lsp.text.masking.nouns import Mask, Noun, find_nouns


class Scope(NamedTuple):
    """The lines below a title, and the mask that applies to them."""

    depth: int  # A line that is less deep than this ends the scope.
    mask: Mask
    awaits_body: bool = False  # No text has come below the title yet.


Scopes = tuple[Scope, ...]

_FILE_DEPTH = 0
_BLOCK_DEPTH = 7
_PARAGRAPH_DEPTH = 8  # The depth of a paragraph that is not in a list.
_PARAGRAPHS = (Kind.PARAGRAPH, Kind.WRAPPED, Kind.TITLE, Kind.DIRECTIVE)
_TITLE_SETTING = re.compile(r"title\s*[:=]")
# Matches each name in a path, without a suffix such as ".md", ".sync-conflict-2" or "(copy)".
_NAME_IN_PATH = re.compile(r"(?:^|[/\\])\.?([^./\\(]*)")


def scopes_of_file(path: str) -> Scopes:
    """Returns the scopes that a file starts with.

    The names of the file and its folders count as headings, but one that can only mean passwords masks all of
    it.
    """
    if names_passwords(path):
        return (Scope(_FILE_DEPTH, Mask.ALL),)
    return _heading_scopes(_FILE_DEPTH, max(map(title_mask, _titles_in(path))))


@lru_cache(maxsize=64)  # The workspace's folders are judged again for each file.
def names_passwords(path: str) -> bool:
    """Whether a name in the path can only mean passwords, as "wifi-passwords.md" does."""
    return any(
        title_mask(title) is Mask.ALL and any(noun.is_password for noun in find_nouns(title))
        for title in _titles_in(path)
    )


def _titles_in(path: str) -> list[str]:
    return [re.sub(r"[-_]+", " ", name) for name in _NAME_IN_PATH.findall(path)]


def title_mask(title: str) -> Mask:
    """Returns the mask for the text below a title.

    A title that only mentions a password, such as "Password reset", still masks uncommon words.
    """
    most = Mask.NOTHING
    for noun in find_nouns(title):
        label = read_label(title, noun, 0)
        most = max(most, label.below if label else most, Mask.UNCOMMON if noun.mask is Mask.ALL else most)
    return most


def enter_line(scopes: Scopes, text: str, line: Line) -> tuple[Mask, Scopes]:
    """Returns the mask that the titles above a line apply to it, and the scopes that stay open after it."""
    if line.kind is Kind.SETTING and (title := _TITLE_SETTING.match(text)):
        return Mask.NOTHING, tuple({*scopes, *scopes_of_file(text[title.end() :].replace("/", " "))})
    is_empty = line.kind is Kind.ROW and line.start is None
    if not scopes or is_empty or line.kind in (Kind.BLANK, Kind.MARKUP, Kind.SETTING):
        return Mask.NOTHING, scopes
    depth, last = _depth_of(line), scopes[-1]
    kept = [scope for scope in scopes if scope.depth <= depth]
    if line.kind is Kind.UNDERLINE and last.awaits_body:
        return Mask.NOTHING, (*kept, *_heading_scopes(line.level, last.mask))
    is_prose = is_sentence(text[line.start :])
    if is_prose and line.kind is Kind.PARAGRAPH:
        # A paragraph of prose ends the scopes at its own depth, unless it is the first text below their
        # title.
        kept = [scope for scope in kept if scope.awaits_body or scope.depth < depth]
    mask = max([scope.mask for scope in kept], default=Mask.NOTHING)
    if mask is Mask.VALUES:
        mask = Mask.UNCOMMON if is_prose else Mask.ALL
    return mask, tuple(_scope_of_body(scope, depth) if scope.awaits_body else scope for scope in kept)


def scopes_below(scopes: Scopes, text: str, line: Line, title: Mask, nouns: tuple[Noun, ...]) -> Scopes:
    """Returns the scopes with those that this line opens. `title` is the line's mask as a title, if any."""
    depth = _depth_of(line)
    if line.level:
        return scopes + _heading_scopes(line.level, title_mask(text[line.start :]))
    if (
        line.kind is Kind.ITEM
        and any(noun.mask is Mask.ALL for noun in nouns)
        and not is_sentence(text[line.start :])
    ):
        # A terse list item that names a secret suggests that the rest of its list holds secrets too.
        scopes += (Scope(depth, Mask.UNCOMMON),)
    if title and "|" not in text:
        title = title if ":" in text else min(title, Mask.VALUES)
        scopes += (Scope(depth if line.kind in _PARAGRAPHS else depth + 1, title, awaits_body=True),)
    return tuple(dict.fromkeys(scopes))


def _depth_of(line: Line) -> int:
    """An item's paragraphs are deeper than its marker, and less deep than the items nested in it."""
    return line.level or _BLOCK_DEPTH + 2 * line.depth + (line.kind in _PARAGRAPHS)


def _heading_scopes(level: int, mask: Mask) -> Scopes:
    """Returns the scopes that a heading opens.

    A heading never masks whole sentences, since a chapter of a novel may be called "Secrets".
    """
    if mask is Mask.VALUES:
        return Scope(level + 1, Mask.UNCOMMON), Scope(_PARAGRAPH_DEPTH, mask)
    return (Scope(level + 1, min(mask, Mask.VALUES)),) if mask else ()


def _scope_of_body(scope: Scope, depth: int) -> Scope:
    """Returns what a scope becomes once the first line below its title, at this depth, has been read.

    A list or a table keeps the full mask to its end. After a paragraph, what follows may be ordinary prose.
    """
    if depth > scope.depth:
        return Scope(scope.depth + 1, scope.mask)
    return Scope(scope.depth, min(scope.mask, Mask.VALUES))
