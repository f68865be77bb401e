"""Held-out text in a finished model's numbers."""

from functools import partial

import numpy as np

from nextword_lsp.languages.english import find_variant
from nextword_lsp.model.format import Flags, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID, Vocabulary
from nextword_lsp.text.tokens import BOUNDARY_MARK, Encoder, fold


def number_prose(vocabulary: Vocabulary, prose: str) -> Ints:
    """As the builder counts it, with one boundary around each block."""
    encoder = Encoder(partial(number_token, vocabulary))
    packed = encoder.encode(f"{BOUNDARY_MARK} {prose} {BOUNDARY_MARK}")
    words: Ints = np.frombuffer(packed, np.uint32).astype(int)
    is_boundary = words == BOUNDARY_ID
    is_repeated_boundary: Flags = np.append(False, is_boundary[1:] & is_boundary[:-1])
    return words[~is_repeated_boundary]


def number_token(vocabulary: Vocabulary, token: str) -> int:
    """The builder counts "color" and "colour" as one word."""
    folded = fold(token)
    word = vocabulary.find(folded)
    if word is None and (variant := find_variant(folded)) and variant.other:
        word = vocabulary.find(variant.other)
    return UNKNOWN_ID if word is None else word
