"""A small network that corrects the mix's scores. `nextword train` fits its weights."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from nextword_lsp.model.format import Floats

SHIPPED_RANKER = Path(__file__).parent.parent / "data" / "ranker.npz"


class Ranker:
    def __init__(self, parameters: Sequence[Floats]) -> None:
        """Each layer's weights and then its bias, as a column."""
        self.layers = list(zip(parameters[::2], parameters[1::2], strict=True))

    def activations(self, features: Floats) -> list[Floats]:
        """The input and each layer's output. The last is what is added to feature 0."""
        outputs = [features]
        for weights, bias in self.layers:
            output = weights @ outputs[-1]
            output += bias
            outputs.append(np.maximum(output, 0, out=output) if len(output) > 1 else output)
        return outputs

    def confidences(self, features: Floats) -> Floats:
        """They sum to less than one: the rest is the chance that no candidate is right."""
        odds = np.exp(np.minimum(features[0] + self.activations(features)[-1][0], 60))
        confidences: Floats = odds / (odds.sum() + 1)
        return confidences

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, *(parameter.astype(np.float32) for layer in self.layers for parameter in layer))


@cache
def load_ranker(path: Path = SHIPPED_RANKER) -> Ranker:
    with np.load(path) as arrays:
        return Ranker(list(arrays.values()))
