"""The second stage of ranking: small multilayer perceptrons that turn features into probabilities.

A ranker has one perceptron for each job: ranking words, and ranking verbatim matches. The perceptron adds a
correction to each candidate's baseline logit, and a softmax over the candidates and "none of them" gives the
probabilities. `nextword train` (`model_build/train/`) fits the weights.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.features import Features

SHIPPED_RANKER = Path(__file__).parent.parent / "data" / "ranker.npz"
_VERSION = 3  # of the ranker file. A file of any other version is refused
LARGEST_LOGIT = 60  # logits are capped here, so that their exponentials fit a 32-bit float


class RankerError(Exception):
    """A ranker file cannot be used. The message names it and the cause."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        path, cause = self.args
        return f"Cannot use the ranker {path}: {cause}. Make a new one with nextword train."


class Layers(NamedTuple):
    """The weights of one multilayer perceptron, with ReLU hidden layers and a single linear output."""

    names: tuple[str, ...]  # the names of its input features
    parameters: Sequence[Floats]  # each layer's weight matrix, followed by its bias as a column

    def activations(self, features: Floats) -> list[Floats]:
        """Returns the input, followed by each layer's output. The last is the correction to the logits."""
        outputs = [features]
        for weights, bias in zip(self.parameters[::2], self.parameters[1::2], strict=True):
            output = weights @ outputs[-1]
            output += bias
            is_last = len(output) == 1
            outputs.append(output if is_last else np.maximum(output, 0, out=output))
        return outputs

    def given(self, names: tuple[str, ...]) -> "Layers":
        """Returns a perceptron that takes just these features, in this order.

        The features that are left out, such as those of an absent source, count as zero.
        """
        first, *rest = self.parameters
        return Layers(names, [first.take([self.names.index(name) for name in names], axis=1), *rest])


class Ranker:
    """The trained reranker: a perceptron for each job."""

    def __init__(self, layers: Mapping[str, Layers], path: Path) -> None:
        """`layers` maps the name of each job to its perceptron. `path` is named in error messages."""
        self.layers, self._path = layers, path
        self._layers_for = lru_cache(maxsize=8)(self._find_layers)

    def confidences(self, features: Features) -> Floats:
        """Returns each candidate's probability.

        They sum to less than one, because the softmax includes "none of them" with a fixed logit of 0.
        """
        names, values = features
        logits = values[0] + self._layers_for(names).activations(values)[-1][0]
        odds = np.exp(np.minimum(logits, LARGEST_LOGIT))
        confidences: Floats = odds / (np.add.reduce(odds) + 1)
        return confidences

    def save(self, path: Path) -> None:
        """Writes the ranker as a NumPy archive, which `load_ranker` reads."""
        arrays = {"version": np.array(_VERSION), "jobs": np.array(list(self.layers))}
        for job, (names, parameters) in self.layers.items():
            arrays[f"{job}.features"] = np.array(names)
            arrays |= {f"{job}.{at}": values.astype(np.float32) for at, values in enumerate(parameters)}
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)

    def _find_layers(self, names: tuple[str, ...]) -> Layers:
        """Returns the perceptron that knows most of these features, adapted to take just them."""
        layers = max(self.layers.values(), key=lambda some: len({*some.names} & {*names}))
        if missing := [name for name in names if name not in layers.names]:
            raise RankerError(self._path, f'it lacks the feature "{missing[0]}"')
        return layers.given(names)


@cache
def shipped_ranker() -> Ranker:
    """Returns the ranker that comes with the package."""
    return load_ranker(SHIPPED_RANKER)


def load_ranker(path: Path) -> Ranker:
    """Reads a ranker file. Raises `RankerError` if it is damaged or belongs to another release."""
    try:
        with np.load(path) as file:
            arrays = dict(file)
        # The files of earlier releases hold unnamed arrays, and no version.
        if "arr_0" in arrays or arrays["version"] != _VERSION:
            raise RankerError(path, "it belongs to another release of nextword")
        return Ranker({job: _read_layers(arrays, job) for job in arrays["jobs"].tolist()}, path)
    except (OSError, EOFError, BadZipFile, ValueError, LookupError, TypeError):
        raise RankerError(path, "it is not a ranker file, or it is damaged") from None


def _read_layers(arrays: Mapping[str, Floats], job: str) -> Layers:
    names = tuple(map(str, arrays[f"{job}.features"]))
    count = sum(name.startswith(f"{job}.") for name in arrays) - 1
    layers = Layers(names, [arrays[f"{job}.{at}"] for at in range(count)])
    if layers.activations(np.zeros((len(names), 2), np.float32))[-1].shape != (1, 2):
        raise ValueError("its layers do not fit together")
    return layers
