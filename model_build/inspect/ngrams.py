"""Decodes all of a model's n-grams to text, a page at a time, for the exporters.

docs/format.md describes the pages, and the nodes of the trie.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nextword_lsp.model.format import Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.model.vocabulary import BOUNDARY_ID

# A model has one boundary token. As in ARPA, it is called START in a context and END when it is predicted.
START, END = "<s>", "</s>"


class NgramBatch(NamedTuple):
    """The n-grams of one page, as columns. They all have the same order."""

    order: int
    nodes: slice
    contexts: list[str]  # in lower case, joined by spaces
    words: list[str]
    counts: Ints
    scores: Ints  # quantized log probabilities


def read_ngrams(model: Model) -> Iterator[NgramBatch]:
    """Yields the n-grams in the order of their nodes.

    To spell a context it follows the parents up the trie, so it keeps only each node's parent and last word.
    """
    vocabulary = model.vocabulary
    as_word = np.array([vocabulary.folded(word) for word in range(len(vocabulary))], object)
    as_context = as_word.copy()
    as_context[BOUNDARY_ID], as_word[BOUNDARY_ID] = START, END

    order_starts = np.cumsum([1, *model.info["ngrams"]])  # Node 0 is the empty context.
    parents, words = np.zeros((2, order_starts[-1]), np.int32)
    first_context = 0
    for page in model.pages():
        contexts = first_context + np.flatnonzero(page.fanouts)
        first_context += len(page.fanouts)
        if not len(contexts):
            continue
        fanouts = page.fanouts[page.fanouts > 0]
        nodes = slice(int(page.first_node[0]), int(page.first_node[0]) + len(page.scores))
        order = int(order_starts.searchsorted(nodes.start, "right"))
        parents[nodes] = contexts.repeat(fanouts)
        words[nodes] = _decode_word_gaps(page.word_gaps, fanouts)

        columns = []  # the words of the contexts, last first
        for _ in range(order - 1):
            columns.append(as_context[words[contexts]])
            contexts = parents[contexts]
        texts = [" ".join(context) for context in zip(*reversed(columns), strict=True)] or [""]
        repeated = np.array(texts, object).repeat(fanouts).tolist()
        yield NgramBatch(order, nodes, repeated, as_word[words[nodes]].tolist(), page.counts, page.scores)


def _decode_word_gaps(gaps: Ints, fanouts: Ints) -> Ints:
    """Undoes the delta encoding of word ids, which starts again at each context."""
    sums = np.concatenate([[0], gaps.cumsum()])
    firsts = fanouts.cumsum() - fanouts
    words: Ints = sums[1:] - sums[firsts].repeat(fanouts)
    return words
