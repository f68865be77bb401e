"""Reads the list of words that a model never offers, such as profanity and slurs.

A blocked word stays in the vocabulary as context for other words. `vocabulary.py` marks it as hidden.
"""

import fnmatch
import re
from collections.abc import Callable
from pathlib import Path

from model_build.corpus.read import Source, read_documents
from model_build.options import Options
from nextword_lsp.text.tokens import fold, normalize

_LISTS = Path(__file__).parent / "blocklists"


def choose_blocklist(options: Options, language: str | None) -> Path | None:
    """Returns the user's list, or else the shipped list of the text's language.

    A rude word in one language may be an ordinary word in another, so an unknown language gets no list.
    """
    if options.blocklist or options.no_blocklist or not language:
        return options.blocklist
    return _LISTS / f"{language}.txt"


def read_blocklist(path: Path | None) -> Callable[[str], bool]:
    """Returns a function that tells whether a case-folded word is blocked.

    An entry may have `*` as a wildcard. One without also blocks its forms with an apostrophe, such as the
    possessive.
    """
    lines = read_documents(Source(path, path.name), by_line=True) if path else ()
    entries = {fold(entry) for line in lines for entry in normalize(line.text).partition("#")[0].split()}
    wildcards = [fnmatch.translate(entry) for entry in entries if "*" in entry]
    patterns = re.compile("|".join(wildcards) or "(?!)")  # "(?!)" matches nothing.
    return lambda word: word in entries or word.partition("'")[0] in entries or bool(patterns.match(word))
