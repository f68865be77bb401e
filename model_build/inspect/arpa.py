"""Exports a model in the ARPA text format, which KenLM and other language model tools read."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model_build.inspect.ngrams import END, START, read_ngrams
from nextword_lsp.model.format import STEPS_PER_NAT
from nextword_lsp.model.reader import Model
from nextword_lsp.model.vocabulary import BOUNDARY_ID

_LOG10_PER_STEP = -1 / STEPS_PER_NAT / math.log(10)
_LOG_ZERO = -99  # ARPA's conventional logarithm of zero
_BOUNDARY_NODE = 1 + BOUNDARY_ID


def write_arpa(model: Model, path: Path) -> None:
    with model.reporting_damage(), path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(_lines(model))


def _lines(model: Model) -> Iterator[str]:
    sizes = [size for size in model.info["ngrams"] if size]
    backoffs = np.zeros(1 + sum(sizes), np.int32)  # by node
    first = 0
    for page in model.pages():
        backoffs[first : first + len(page.backoffs)] = page.backoffs
        first += len(page.backoffs)

    yield f"\\data\\\nngram 1={sizes[0] + 1}\n"  # The boundary is listed as both START and END.
    for order, size in enumerate(sizes[1:] or [1], 2):
        yield f"ngram {order}={size}\n"
    yield f"\n\\1-grams:\n{_LOG_ZERO}\t{START}\t{_log10(backoffs[_BOUNDARY_NODE])}\n"
    backoffs[_BOUNDARY_NODE] = 0  # Only START has a backoff weight, as END is never a context.

    order = 1
    for batch in read_ngrams(model):
        if batch.order > order:
            order = batch.order
            yield f"\n\\{order}-grams:\n"
        rows = zip(
            batch.contexts, batch.words, batch.scores.tolist(), backoffs[batch.nodes].tolist(), strict=True
        )
        for context, word, score, backoff in rows:
            ngram = f"{context} {word}" if context else word
            line = f"{_log10(score)}\t{ngram}"
            yield f"{line}\t{_log10(backoff)}\n" if backoff else f"{line}\n"
    if order == 1:
        # KenLM needs bigrams. This one repeats its unigram, so it changes no probability.
        score = next(model.pages()).scores[BOUNDARY_ID]
        yield f"\n\\2-grams:\n{_log10(score)}\t{START} {END}\n"
    yield "\n\\end\\\n"


def _log10(steps: int) -> str:
    """Formats a quantized log probability of the model file as ARPA's base-10 logarithm."""
    return f"{steps * _LOG10_PER_STEP:z.5f}"
