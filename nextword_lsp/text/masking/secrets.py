"""Finds the secrets in a line from their context. This is the entry point that `prose.py` calls.

It collects findings, which are ranges with a `Mask` each, from the scopes above the line, from its nouns and
from its table cells. It then applies each mask to get the exact ranges to hide.
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from nextword_lsp.text.markdown.blocks import Line
from nextword_lsp.text.markdown.leaves import Kind
from nextword_lsp.text.masking.labels import REACH, is_sentence, possible_values, read_label
from nextword_lsp.text.masking.nouns import Mask, Noun, find_nouns
from nextword_lsp.text.masking.scopes import Scopes, enter_line, scopes_below, title_mask
from nextword_lsp.text.masking.uncommon import Range, find_numbers, find_uncommon
from nextword_lsp.text.sentences import SENTENCE_END

Columns = tuple[tuple[int, Mask], ...]  # The mask for each table column whose header names a secret.
Finding = tuple[int, int, Mask]  # The start and end of a range, and the mask for it.


class MaskingState(NamedTuple):
    """The state of masking between two lines."""

    scopes: Scopes = ()
    in_paragraph: Mask = Mask.NOTHING  # The mask of the paragraph's first line, which its wrapped lines keep.
    # The end of an unfinished sentence that mentions a secret. It is put before the next wrapped line, so
    # that a label still applies across a line break.
    carried_text: str = ""
    columns: Columns = ()


class Secrets(NamedTuple):
    """The ranges to hide in one line, and the state after it."""

    values: list[Range]  # The values of labels and titles, which are hidden whatever they say.
    uncommon: list[Range]  # Uncommon words and numbers near a mention of a secret.
    after: MaskingState


NO_MASKING = MaskingState()
_LONGEST_CARRIED_TEXT = 4 * REACH
_LONGEST_BODY_HEADER = 2  # In words.
# Matches inline code. `value` is set if more follows its first word, as in `login --password sunshine`.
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


def find_login_passwords(text: str) -> list[Range]:
    """Finds the password after a user name and a slash.

    This takes the line as written, because the text that `find_secrets` gets has e-mail links blanked out.
    """
    if " / " not in text:  # The pattern is slow, since it has to be tried at every letter.
        return []
    return [pair.span("password") for pair in _LOGIN_PAIR.finditer(text)]


def find_secrets(text: str, line: Line, masking: MaskingState) -> Secrets:
    """Finds the secrets in a line, whose markup has been blanked out by `render.for_masking`."""
    mask, scopes = enter_line(masking.scopes, text, line)
    if line.start is None or line.kind is Kind.BLANK:
        return Secrets([], [], MaskingState(scopes, columns=masking.columns if line.kind is Kind.ROW else ()))
    is_wrapped = line.kind is Kind.WRAPPED
    if is_wrapped and not any(scope.awaits_body for scope in masking.scopes):
        mask = masking.in_paragraph
    findings = [(line.start, len(text), mask)]
    carried_text, columns = "", masking.columns if "|" in text else ()
    joined = (
        f"{masking.carried_text.rstrip()} {text[line.start :]}"
        if is_wrapped and masking.carried_text
        else text[line.start :]
    )
    if nouns := find_nouns(joined):
        in_joined, title, carried_text = _read_nouns(joined, nouns, is_one_unit=line.depth > 0 or "|" in text)
        shift = len(text) - len(joined)
        findings += [
            (max(line.start, start + shift), end + shift, found_mask) for start, end, found_mask in in_joined
        ]
        scopes = scopes_below(scopes, text, line, title, nouns)
    if "|" in text:
        in_cells, columns = _read_cells(text, line, columns)
        findings += in_cells
    return _apply_masks(text, findings, MaskingState(scopes, mask, carried_text, columns))


def _read_nouns(text: str, nouns: tuple[Noun, ...], is_one_unit: bool) -> tuple[list[Finding], Mask, str]:
    """Returns the nouns' findings, the text's mask as a title, and the text to carry to a wrapped line.

    A noun affects its own sentence. `is_one_unit` treats all the text as one sentence, for a list item or a
    row.
    """
    stops = [] if is_one_unit else [stop.end() for stop in SENTENCE_END.finditer(text)]
    sentences = [0, *stops, len(text) + 1]
    codes = [code.span() for code in _CODE.finditer(text) if code["value"]] if "`" in text else []
    findings: set[Finding] = set()
    title, masked_to = Mask.NOTHING, 0
    # The noun to carry over, as its priority and its negated start, so that `max` prefers the earliest. A
    # label whose value reaches the end of the text comes first, and then any noun in an unfinished sentence.
    open_noun = (-1, 0)
    for noun in nouns:
        at = bisect_right(sentences, noun.start, 1)
        first, last = sentences[at - 1 : at + 1]
        if noun.mask is Mask.VALUES:
            findings.add((first, last, Mask.NUMBERS))
            findings.update((*place, Mask.UNCOMMON) for place in possible_values(text, noun, first, last))
        else:
            findings.add((first, last, min(noun.mask, Mask.UNCOMMON)))
        priority = noun.mask if last > len(text) else -1
        code = bisect_right(codes, (noun.start, 0)) - 1
        if noun.mask is Mask.ALL and code >= 0 and noun.start < codes[code][1]:
            findings.add((*codes[code], Mask.ALL))
        elif masked_to < len(text) and (label := read_label(text, noun, first)):
            findings.add((label.start, label.end, Mask.ALL if noun.mask > Mask.NUMBERS else Mask.UNCOMMON))
            title, masked_to = max(title, label.below), max(masked_to, label.end)
            priority = Mask.ALL + noun.mask if label.end == len(text) else priority
        open_noun = max(open_noun, (priority, -max(first, noun.start - REACH)))
    carried_text = text[-open_noun[1] :] if open_noun[0] >= 0 else ""
    if len(carried_text) > _LONGEST_CARRIED_TEXT:
        carried_text = carried_text[: _LONGEST_CARRIED_TEXT - REACH] + carried_text[-REACH:]
    return list(findings), title, carried_text


def _read_cells(text: str, line: Line, columns: Columns) -> tuple[list[Finding], Columns]:
    """Returns the findings in a table row, and the masks of its columns.

    A cell that is a title may be the header of its column or of its row, so it masks both.
    """
    findings: list[Finding] = []
    column_masks, row_mask, start = dict(columns), Mask.NOTHING, 0
    for column, cell in enumerate(text.split("|"), 0 if text.startswith("|", line.start) else 1):
        title = title_mask(cell)
        if title in (Mask.NOTHING, Mask.UNCOMMON):
            findings.append((start, start + len(cell), max(row_mask, column_masks.get(column, Mask.NOTHING))))
        row_mask = max(row_mask, min(title, Mask.VALUES))
        # Below the header row, only a short cell can be a header. A longer one is its own row's text.
        if title and (not columns or len(cell.split()) <= _LONGEST_BODY_HEADER):
            column_masks[column] = max(title, column_masks.get(column, title))
        start += len(cell) + 1
    return findings, tuple(column_masks.items())


def _apply_masks(text: str, findings: list[Finding], after: MaskingState) -> Secrets:
    """Turns findings into the ranges to hide."""
    secrets = Secrets([], [], after)
    for start, end, mask in findings:
        if start > end:
            continue
        if mask is Mask.ALL or (mask is Mask.VALUES and not is_sentence(text[start:end])):
            secrets.values.append((start, end))
        elif mask:
            secrets.uncommon.extend(
                (find_numbers if mask is Mask.NUMBERS else find_uncommon)(text, start, end)
            )
    return secrets
