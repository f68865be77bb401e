"""Converts held-out text to a vocabulary's word ids, for perplexity and for fitting interpolation weights."""

from functools import partial

import numpy as np

from nextword_lsp.languages.english import find_variant
from nextword_lsp.model.format import Flags, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID, Vocabulary
from nextword_lsp.text.tokens import BOUNDARY_MARK, Encoder, fold


def number_prose(vocabulary: Vocabulary, prose: str) -> Ints:
    """Returns the ids of the tokens as the builder counts them, with one boundary between blocks.

    There is also a boundary at each end.
    """
    encoder = Encoder(partial(number_token, vocabulary))
    packed = encoder.encode(f"{BOUNDARY_MARK} {prose} {BOUNDARY_MARK}")
    words: Ints = np.frombuffer(packed, np.uint32).astype(int)
    is_boundary = words == BOUNDARY_ID
    is_repeated_boundary: Flags = np.append(False, is_boundary[1:] & is_boundary[:-1])
    return words[~is_repeated_boundary]


def number_token(vocabulary: Vocabulary, token: str) -> int:
    """Returns a token's id, or that of its other spelling: the builder pools "color" and "colour"."""
    folded = fold(token)
    word = vocabulary.find(folded)
    if word is None and (variant := find_variant(folded)) and variant.other:
        word = vocabulary.find(variant.other)
    return UNKNOWN_ID if word is None else word
