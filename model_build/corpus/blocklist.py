"""The words that a model never offers."""

import fnmatch
import re
from collections.abc import Callable
from pathlib import Path

from model_build.corpus.read import Source, read_documents
from model_build.options import Options
from nextword_lsp.text.tokens import fold, normalize

_LISTS = Path(__file__).parent / "blocklists"


def choose_blocklist(options: Options, language: str | None) -> Path | None:
    """A rude word of one language is an ordinary word of another, so an unknown language has no list."""
    if options.blocklist or options.no_blocklist or not language:
        return options.blocklist
    return _LISTS / f"{language}.txt"


def read_blocklist(path: Path | None) -> Callable[[str], bool]:
    lines = read_documents(Source(path, path.name), by_line=True) if path else ()
    entries = {fold(entry) for line in lines for entry in normalize(line.text).partition("#")[0].split()}
    patterns = re.compile("|".join(fnmatch.translate(entry) for entry in entries if "*" in entry) or "(?!)")
    return lambda word: word in entries or word.partition("'")[0] in entries or bool(patterns.match(word))
