"""Hides the value after a label such as `password:`. The tokenizer deals with key-like strings."""

import re
from collections.abc import Iterator

from nextword_lsp.text.tokens import CODE_MARK, fold

# Every label starts with one of these. Finding them first is many times faster than the pattern.
_STEMS = ("pass", "pw", "pin", "key", "token", "secret", "credential", "recovery", "seed")
_STEMS_ABROAD = ("kennwort", "salasana", "пароль", "contraseña")
_KINDS = ("api", "secret", "access", "private", "licen[cs]e", "auth", "client", "bearer", "encryption")
_AFTER_KIND = "|".join(rf"(?<={kind})|(?<={kind}[ _-])" for kind in _KINDS)
_WORD_START = r"(?<![^\W_])"
_WRAPPING = r"""[*_"'”\]\s]*+"""
_CLEAR_LABEL = rf"""pass(?:word|wd|phrase|code|wort)s? | (?:{_AFTER_KIND}) (?:key|token|secret)s?
    | {_WORD_START} (?: pwd? | pin(?:\ code)? | (?<=mot\ de\ )passe | kennwort | salasana | пароль
                      | contraseña | (?:seed|recovery)\ (?:phrase|key|code)s? )"""
_LABEL = re.compile(
    rf"""{_WORD_START} (?: pass | secrets? | token | credentials? | key ) {_WRAPPING} [:=]++ [*_]*+
       | (?: {_CLEAR_LABEL} ) [*_]*+ (?: \s+ (?:for|to|of|on|at) (?:\s+\S+){{1,4}}? | \s+\([^()]{{1,40}}\) )?
         (?: {_WRAPPING} (?: [:=|]++ | -\s | [—–→] ) | \s+ (?:is|was|ist|lautet) \b :? ) [*_]*+""",
    re.VERBOSE,
)
_ANY_VALUE = re.compile(r"\S")
_END_OF_SENTENCE = re.compile(r"(?<=\S)[.!?]\s")


def hide_secrets(prose: str, awaited: bool) -> tuple[str, bool]:
    """The prose without its secrets, and whether it ends with a label that still awaits its value."""
    if awaited:
        return (CODE_MARK, False) if prose.strip() else (prose, True)
    kept, start, awaits = [], 0, False
    for label in sorted(_find_labels(fold(prose)), key=re.Match.start):
        if label.start() < start:
            continue
        if awaits := not _ANY_VALUE.search(prose, label.end()):
            break
        kept.append(f"{prose[start : label.end()]} {CODE_MARK}")
        end = _END_OF_SENTENCE.search(prose, label.end())
        start = end.start() if end else len(prose)
    return "".join(kept) + prose[start:], awaits


def _find_labels(folded: str) -> Iterator[re.Match[str]]:
    for stem in filter(folded.__contains__, _STEMS + _STEMS_ABROAD):
        at = -1
        while (at := folded.find(stem, at + 1)) >= 0:
            if label := _LABEL.match(folded, at):
                yield label
