"""Lists each language's commonest words, by which the server and the builder tell the language of a text."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from math import sqrt
from pathlib import Path

import numpy as np
from wordfreq import word_frequency

from nextword_lsp.model.reader import Model

_SIGNS = 1000
_CANDIDATES = 5000


def write_signs(models: Mapping[str, Path], output: Path) -> None:
    lines = []
    for code, path in models.items():
        with closing(Model(path)) as model:
            commonest = sorted(_shares(code, model), reverse=True)[:_SIGNS]
        lines += [f"{code}\t{word}\t{round(share * 1e6)}\n" for share, word in commonest]
    output.write_text("".join(lines), "utf-8", newline="\n")


def _shares(code: str, model: Model) -> Iterator[tuple[float, str]]:
    """The mean of two opinions, as "Debian" and "Kommission" are common in a corpus and not in a language."""
    counts, vocabulary = model.unigrams.counts, model.vocabulary
    total = counts[vocabulary.first_word :].sum()
    for word in np.argsort(-counts * ~vocabulary.hidden, kind="stable")[:_CANDIDATES].tolist():
        folded = vocabulary.folded(word)
        yield sqrt(counts[word] / total * word_frequency(folded, code)), folded
