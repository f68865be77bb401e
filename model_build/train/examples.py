"""Plays corpus sources as writers, and records what the ranker would see as they type."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model_build.corpus.read import Passage
from model_build.evaluate.replay import replay
from nextword_lsp.completer import Completer
from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.lexicon import SPELLING_BITS
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.text.prose import extract_prose
from nextword_lsp.text.tokens import search_key

# By the number of letters typed. It must not depend on the word, or confidences would be skewed.
_SAMPLED_PREFIXES = (1, 0.9, 0.6, 0.4, 0.25, 0.15)
_WORKSPACE_SIZES = (0, 0, 3, 10, 30, 100, 300, 1000)
_EARLIER_CHAPTERS = (0,) * 12 + (5, 40)
_WORDS_PER_DOCUMENT = 120
_LONGEST_TYPED = 3000


class Examples(NamedTuple):
    features: Floats  # one row for each candidate of each example
    sizes: Ints  # candidates in each example
    answers: Ints  # the right one among them, or -1


def collect_examples(
    completer: Completer, documents: Sequence[Passage], words: int, seed: int
) -> Examples | None:
    features, answers = [], []
    for example, answer in _type(completer, documents, words, random.Random(seed)):
        features.append(example.T.astype(np.float16))
        answers.append(answer)
    if not answers:
        return None
    return Examples(np.concatenate(features), np.array([len(rows) for rows in features]), np.array(answers))


def _type(
    completer: Completer, documents: Sequence[Passage], words: int, chance: random.Random
) -> Iterator[tuple[Floats, int]]:
    lexicon = completer.lexicon
    texts = [lexicon.encode(extract_prose(*document)) for document in documents]
    lengths = [min(len(text) // 4, _LONGEST_TYPED) for text in texts]
    for _ in range(max(1, words // _WORDS_PER_DOCUMENT) if any(lengths) else 0):
        [at] = chance.choices(range(len(texts)), lengths)
        others = chance.sample(texts[:at] + texts[at + 1 :], len(texts) - 1)
        # Other documents stand in for the earlier chapters of a long one, and for the workspace.
        chapters, files = chance.choice(_EARLIER_CHAPTERS), chance.choice(_WORKSPACE_SIZES)
        earlier, workspace = b"".join(others[:chapters]), TextIndex(others[chapters : chapters + files])
        text, share = earlier + texts[at][: 4 * _LONGEST_TYPED], _WORDS_PER_DOCUMENT / lengths[at]
        for context, token in replay(lexicon, text, workspace, start=len(earlier) // 4):
            if chance.random() > share:
                continue
            prediction, form = completer.predict(context()), lexicon.form(token)
            for length in range(len(form) + 1):
                if chance.random() < _SAMPLED_PREFIXES[min(length, len(_SAMPLED_PREFIXES) - 1)]:
                    candidates = prediction.mix.candidates(search_key(form[:length]))
                    if len(candidates.words):
                        [right] = (candidates.words == token >> SPELLING_BITS).nonzero()[0].tolist() or [-1]
                        yield prediction.describe(candidates, form[:length]).features, right
