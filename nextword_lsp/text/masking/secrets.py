"""Finds what a line must not teach: the values of labels, and what is strange where a secret is spoken of."""

import re
from bisect import bisect_right
from typing import NamedTuple

from nextword_lsp.text.markdown.blocks import Line
from nextword_lsp.text.markdown.leaves import Kind
from nextword_lsp.text.masking.labels import REACH, is_sentence, possible_values, read_label
from nextword_lsp.text.masking.nouns import Hides, Noun, find_nouns
from nextword_lsp.text.masking.scopes import Scopes, enter_line, scopes_below, title_hides
from nextword_lsp.text.masking.uncommon import Stretch, find_numbers, find_uncommon
from nextword_lsp.text.sentences import SENTENCE_END

Columns = tuple[tuple[int, Hides], ...]
Finding = tuple[int, int, Hides]  # a stretch, and what is hidden in it


class Hiding(NamedTuple):
    """What the lines above bring to a line."""

    scopes: Scopes = ()
    in_paragraph: Hides = Hides.NOTHING
    tail: str = ""  # of a sentence that speaks of a secret. It is read again before a wrapped line
    columns: Columns = ()


class Secrets(NamedTuple):
    values: list[Stretch]  # hidden whatever they are
    strings: list[Stretch]  # hidden because they are strange
    after: Hiding


NO_HIDING = Hiding()
_LONGEST_TAIL = 4 * REACH
_LONGEST_LATE_HEAD = 2  # words
_CODE = re.compile(r"`++[^`\s=:]*+(?P<value>[\s=:]++[^`]++)?[^`]*+`*+")
# A user name and a password, as in "admin / ..." or "jo@example.com / ...".
_LOGIN_PAIR = re.compile(
    r"""(?: \b(?:admin|administrator|root) | \w@[\w-]++\.[\w.-]++ )
        [\s*_`"'”’>)]{0,8}\ /\ ++ (?= (?P<password>[^\s|]++) )""",
    re.VERBOSE | re.IGNORECASE,
)


def may_hold_secret(text: str) -> bool:
    """A quick test that lets most lines skip `find_secrets`."""
    return " / " in text or bool(find_nouns(text))


def find_login_passwords(text: str) -> list[Stretch]:
    """This needs the line as written, because `find_secrets` sees an e-mail link blanked out."""
    return [pair.span("password") for pair in _LOGIN_PAIR.finditer(text)]


def find_secrets(text: str, line: Line, hiding: Hiding) -> Secrets:
    """In `text`, markup that says nothing about labels is blanked out."""
    hides, scopes = enter_line(hiding.scopes, text, line)
    if line.start is None or line.kind is Kind.BLANK:
        return Secrets([], [], Hiding(scopes, columns=hiding.columns if line.kind is Kind.ROW else ()))
    is_wrapped = line.kind is Kind.WRAPPED
    if is_wrapped and not any(scope.is_awaited for scope in hiding.scopes):
        hides = hiding.in_paragraph
    findings = [(line.start, len(text), hides)]
    tail, columns = "", hiding.columns if "|" in text else ()
    joined = (
        f"{hiding.tail.rstrip()} {text[line.start :]}" if is_wrapped and hiding.tail else text[line.start :]
    )
    if nouns := find_nouns(joined):
        in_joined, title, tail = _read_nouns(joined, nouns, is_one_unit=line.depth > 0 or "|" in text)
        shift = len(text) - len(joined)
        findings += [(max(line.start, start + shift), end + shift, how) for start, end, how in in_joined]
        scopes = scopes_below(scopes, text, line, title, nouns)
    if "|" in text:
        in_cells, columns = _read_cells(text, line, columns)
        findings += in_cells
    return _secrets(text, findings, Hiding(scopes, hides, tail, columns))


def _read_nouns(text: str, nouns: tuple[Noun, ...], is_one_unit: bool) -> tuple[list[Finding], Hides, str]:
    """What they hide in the text and below it, and its tail. An item or a row is one unit."""
    stops = [] if is_one_unit else [stop.end() for stop in SENTENCE_END.finditer(text)]
    sentences = [0, *stops, len(text) + 1]
    codes = [code.span() for code in _CODE.finditer(text) if code["value"]] if "`" in text else []
    findings: set[Finding] = set()
    title, open_noun, hidden_to = Hides.NOTHING, (-1, 0), 0
    for noun in nouns:
        at = bisect_right(sentences, noun.start, 1)
        first, last = sentences[at - 1 : at + 1]
        if noun.hides is Hides.VALUES:
            findings.add((first, last, Hides.NUMBERS))
            findings.update((*place, Hides.UNCOMMON) for place in possible_values(text, noun, first, last))
        else:
            findings.add((first, last, min(noun.hides, Hides.UNCOMMON)))
        weight = noun.hides if last > len(text) else -1
        code = bisect_right(codes, (noun.start, 0)) - 1
        if noun.hides is Hides.ALL and code >= 0 and noun.start < codes[code][1]:
            findings.add((*codes[code], Hides.ALL))
        elif hidden_to < len(text) and (label := read_label(text, noun, first)):
            findings.add(
                (label.start, label.end, Hides.ALL if noun.hides > Hides.NUMBERS else Hides.UNCOMMON)
            )
            title, hidden_to = max(title, label.below), max(hidden_to, label.end)
            weight = Hides.ALL + noun.hides if label.end == len(text) else weight
        open_noun = max(open_noun, (weight, -max(first, noun.start - REACH)))
    tail = text[-open_noun[1] :] if open_noun[0] >= 0 else ""
    if len(tail) > _LONGEST_TAIL:
        tail = tail[: _LONGEST_TAIL - REACH] + tail[-REACH:]
    return list(findings), title, tail


def _read_cells(text: str, line: Line, columns: Columns) -> tuple[list[Finding], Columns]:
    """A cell that is a title may head a column or a row, so it governs both."""
    findings: list[Finding] = []
    headed, in_row, start = dict(columns), Hides.NOTHING, 0
    for column, cell in enumerate(text.split("|"), 0 if text.startswith("|", line.start) else 1):
        title = title_hides(cell)
        if title in (Hides.NOTHING, Hides.UNCOMMON):
            findings.append((start, start + len(cell), max(in_row, headed.get(column, Hides.NOTHING))))
        in_row = max(in_row, min(title, Hides.VALUES))
        # Below the table's head, a longer cell is some row's own text.
        if title and (not columns or len(cell.split()) <= _LONGEST_LATE_HEAD):
            headed[column] = max(title, headed.get(column, title))
        start += len(cell) + 1
    return findings, tuple(headed.items())


def _secrets(text: str, findings: list[Finding], after: Hiding) -> Secrets:
    secrets = Secrets([], [], after)
    for start, end, hides in findings:
        if start > end:
            continue
        if hides is Hides.ALL or (hides is Hides.VALUES and not is_sentence(text[start:end])):
            secrets.values.append((start, end))
        elif hides:
            secrets.strings.extend(
                (find_numbers if hides is Hides.NUMBERS else find_uncommon)(text, start, end)
            )
    return secrets
