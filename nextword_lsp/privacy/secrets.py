"""Works out what a label governs: its paragraph or list, a section, a column or a whole file."""

import re
from enum import IntEnum
from typing import NamedTuple

from nextword_lsp.privacy.labels import Label, find_labels, is_sentence
from nextword_lsp.text.markdown.blocks import Line
from nextword_lsp.text.markdown.leaves import Kind

Stretch = tuple[int, int]


class Wrap(IntEnum):
    """How far a secret goes on if its line is wrapped."""

    NOT = 0
    SENTENCE = 1
    PARAGRAPH = 2


class Scope(NamedTuple):
    """The blocks below a label that are its values."""

    depth: int  # a line that is less deep in lists ends it
    is_sure: bool  # if not, sentences are let through, and outside lists the first one ends it
    is_awaited: bool = False  # no value has come yet


class Hiding(NamedTuple):
    """What the labels above a line govern."""

    section: int = 0  # the level of the heading whose section is hidden
    scope: Scope | None = None
    wrap: Wrap = Wrap.NOT
    columns: frozenset[int] = frozenset()


NOTHING = Hiding()
_WHOLE_FILE = -1  # above every heading, so none ends it
_LONGEST_LATE_HEAD = 2  # words
_END_OF_SENTENCE = re.compile(r"(?<=\S)[.!?](?=\s|$)|。")
_CODE_SPAN = re.compile(r"(`++)[^`]++`*+")
_TITLE_SETTING = re.compile(r"title\s*[:=]")


def hiding_in_file(file_name: str) -> Hiding:
    """A file's name is read like a heading above all of it."""
    name = re.split(r"[/\\]", file_name)[-1]
    stem = name.lstrip(".").rsplit(".", 1)[0]
    return _below_heading(re.sub(r"[-_.]+", " ", stem), _WHOLE_FILE)


def find_secrets(text: str, line: Line, hiding: Hiding) -> tuple[list[Stretch], Hiding]:
    """The stretches to hide in a line, in order, and what is hidden after it.

    In `text`, markup that says nothing about labels is blanked out.
    """
    if line.level:
        hiding = _at_heading(line, hiding)
    if hiding.section:
        return [(0, len(text))], hiding
    if line.start is None or line.kind is Kind.BLANK:
        return [], _past_other(text, line, hiding)
    if line.kind is Kind.HEADING:
        content = text[line.start :]
        ends = [label.end for label in find_labels(content, is_heading=True) if not label.is_title]
        stretches = [(line.start + ends[0], len(text))] if ends else []
        return stretches, _below_heading(content, line.level)

    governed, hiding = _apply_labels_above(text, line, hiding)
    if "|" in text:
        in_cells, columns = _find_in_cells(text, line, hiding.columns)
        governed += in_cells
        hiding = hiding._replace(columns=columns)
    if line.kind is not Kind.ROW and not hiding.columns:
        in_line, hiding = _apply_own_labels(text, line, hiding)
        governed += in_line
    return _merged(governed), hiding


def _below_heading(title: str, level: int) -> Hiding:
    labels = [label for label in find_labels(title, is_heading=True) if label.is_title]
    if any(label.is_sure for label in labels):
        return Hiding(section=level)
    return Hiding(scope=Scope(0, False, True)) if labels else NOTHING


def _at_heading(line: Line, hiding: Hiding) -> Hiding:
    if hiding.section and hiding.section < line.level:
        return hiding
    if line.kind is Kind.UNDERLINE and hiding.scope and hiding.scope.is_awaited:
        return Hiding(section=line.level) if hiding.scope.is_sure else Hiding(scope=hiding.scope)
    return NOTHING


def _past_other(text: str, line: Line, hiding: Hiding) -> Hiding:
    """What is hidden after a line without prose."""
    scope = hiding.scope
    if line.kind is Kind.ROW:
        return hiding
    if line.kind is Kind.SETTING:
        title = _TITLE_SETTING.match(text)
        return _below_heading(text[title.end() :], _WHOLE_FILE) if title else hiding
    if line.kind is Kind.RULE or not scope:
        return NOTHING
    if line.kind is Kind.CODE:  # the value, if one was awaited
        return Hiding(scope=scope._replace(is_awaited=False)) if 0 < scope.depth <= line.depth else NOTHING
    return Hiding(scope=scope)


def _apply_labels_above(text: str, line: Line, hiding: Hiding) -> tuple[list[Stretch], Hiding]:
    scope, start = hiding.scope, line.start or 0
    columns = hiding.columns if "|" in text else frozenset()
    if line.kind is Kind.WRAPPED:
        if hiding.wrap is Wrap.NOT:
            return [], Hiding(0, scope, Wrap.NOT, columns)
        if scope and scope.is_awaited:
            scope = Scope(scope.depth, False)
        end, wrap = _end_of_value(text, start, hiding.wrap)
        return [(start, end)], Hiding(0, scope, wrap, columns)

    if not scope or (line.depth < scope.depth and not scope.is_awaited):
        return [], Hiding(columns=columns)
    is_sure = scope.is_sure
    if scope.is_awaited:
        # A list or a table is hidden to its end. After a paragraph, the next may be anything.
        is_nested = line.depth > scope.depth
        is_sibling = line.kind is Kind.ITEM and not is_nested
        if is_sibling and not is_sure:
            return [], Hiding(columns=columns)
        is_sure = is_sure and not is_sibling
        scope = Scope(line.depth, is_sure and is_nested)
    if is_sure or not is_sentence(text[start:]):
        return [(0, len(text))], Hiding(0, scope, Wrap.PARAGRAPH if is_sure else Wrap.SENTENCE, columns)
    return [], Hiding(0, scope if scope.depth else None, Wrap.NOT, columns)


def _apply_own_labels(text: str, line: Line, hiding: Hiding) -> tuple[list[Stretch], Hiding]:
    start = line.start or 0
    stretches: list[Stretch] = []
    code = _CODE_SPAN.finditer(text, start)
    span = next(code, None)
    for label in find_labels(text[start:]):
        value = start + label.end
        while span and span.end() <= value:
            span = next(code, None)
        if span and span.start() < value < span.end() - len(span[1]):
            stretches.append(span.span())  # a label within code governs only that code
            continue
        is_in_secret = bool(stretches) and value < stretches[-1][1]
        if is_in_secret and not (label.is_sure or label.is_title):
            continue
        end, wrap = _end_of_value(text, value, Wrap.PARAGRAPH if label.is_sure else Wrap.SENTENCE)
        stretches.append((value, end))
        hiding = hiding._replace(scope=_scope_of(label, line, hiding.scope), wrap=max(wrap, hiding.wrap))
    return stretches, hiding


def _scope_of(label: Label, line: Line, outer: Scope | None) -> Scope | None:
    if outer and outer.is_sure:
        return outer
    if label.is_title:
        return Scope(line.depth, label.is_sure, True)
    return outer or (Scope(line.depth, False) if label.is_sure and line.depth else None)


def _end_of_value(text: str, start: int, wrap: Wrap) -> tuple[int, Wrap]:
    if wrap is Wrap.SENTENCE and (end := _END_OF_SENTENCE.search(text, start)):
        return end.start(), Wrap.NOT
    return len(text), wrap


def _find_in_cells(text: str, line: Line, columns: frozenset[int]) -> tuple[list[Stretch], frozenset[int]]:
    """A cell that is a label may head a column or a row, so it governs both."""
    stretches: list[Stretch] = []
    start, is_row_labelled = line.start or 0, False
    headed: set[int] = set()
    for column, cell in enumerate(text[start:].removeprefix("|").split("|")):
        start += column > 0 or text.startswith("|", start)
        end = start + len(cell)
        labels = list(find_labels(cell, is_heading=True))
        if column in columns or (is_row_labelled and not labels and not is_sentence(cell)):
            stretches.append((start, end))
        elif labels:
            stretches.append((start + labels[0].end, end))
        if any(label.is_title for label in labels):
            is_row_labelled = True
            # Below the table's head, a longer cell is some row's own text.
            if line.kind is not Kind.ROW or len(cell.split()) <= _LONGEST_LATE_HEAD:
                headed.add(column)
        start = end
    return stretches, columns | headed


def _merged(stretches: list[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for start, end in sorted(stretches):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged
