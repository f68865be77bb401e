"""Exports a model in the ARPA format."""

import math
from collections.abc import Iterator

import numpy as np

from nextword_lsp.model.format import STEPS_PER_NAT, Page
from nextword_lsp.model.reader import Model
from nextword_lsp.model.vocabulary import BOUNDARY_ID

_LOG10_PER_STEP = -1 / STEPS_PER_NAT / math.log(10)


def arpa_lines(model: Model) -> Iterator[str]:
    """Our one boundary token is `<s>` at the start of an n-gram, and `</s>` at its end."""
    with model.reporting_damage():
        whole = Page(*map(np.concatenate, zip(*model.pages(), strict=True)))
        sizes = [size for size in model.info["ngrams"] if size]
        yield "\\data\\\n"
        for order, size in enumerate(sizes, 1):
            yield f"ngram {order}={size + (order == 1)}\n"

        tokens = [model.vocabulary.folded(word) for word in range(len(model.vocabulary))]
        tokens[BOUNDARY_ID] = "</s>"
        contexts, row = [""], 0
        for order, size in enumerate(sizes, 1):
            yield f"\n\\{order}-grams:\n"
            # Node 0 is the empty context, so the n-gram in row r is node r + 1.
            fanouts, rows = whole.fanouts[row + 1 - len(contexts) : row + 1], slice(row, row + size)
            sums = np.append(0, whole.word_gaps[rows].cumsum())
            words = sums[1:] - np.repeat(sums[fanouts.cumsum() - fanouts], fanouts)
            parents = np.repeat(np.arange(len(contexts)), fanouts)
            ngrams = [
                contexts[parent] + tokens[word]
                for parent, word in zip(parents.tolist(), words.tolist(), strict=True)
            ]
            backoffs = whole.backoffs[row + 1 : row + 1 + size].tolist() if order < len(sizes) else [0] * size
            contexts = [ngram + " " for ngram in ngrams]
            if order == 1:
                yield f"-99\t<s>\t{backoffs[BOUNDARY_ID] * _LOG10_PER_STEP + 0:.5f}\n"
                contexts[BOUNDARY_ID], backoffs[BOUNDARY_ID] = "<s> ", 0
            for ngram, score, backoff in zip(ngrams, whole.scores[rows].tolist(), backoffs, strict=True):
                line = f"{score * _LOG10_PER_STEP + 0:.5f}\t{ngram}"
                yield f"{line}\t{backoff * _LOG10_PER_STEP:.5f}\n" if backoff else line + "\n"
            row += size
        yield "\n\\end\\\n"
