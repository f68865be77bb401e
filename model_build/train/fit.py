"""Fits the layers for one of the ranker's jobs: a softmax over the candidates and "none of them", by Adam."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from model_build.train.examples import NONE, Examples
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.ranker import LARGEST_LOGIT, Layers

_BATCH = 256
_RATE = 3e-3
_WARM_UP_STEPS = 100
_LEAST_STEPS = 300  # a few examples are gone through more often
_DECAY = 0.02
_MOMENTUM_RATE = 0.1
_ENERGY_RATE = 0.005
_SCALING_ROWS = 200_000
_LEAST_SPREAD = 0.05  # so that a feature that hardly varies is not blown up


class _Batch(NamedTuple):
    features: Floats  # a column for each candidate
    sizes: Ints
    answers: Ints

    @property
    def starts(self) -> Ints:
        starts: Ints = self.sizes.cumsum() - self.sizes
        return starts


def fit_layers(
    examples: Examples, start: Layers, epochs: int, seed: int, advance: Callable[[float], None]
) -> Layers:
    chance = np.random.default_rng(seed)
    mean, spread = _scaling(examples)
    first = start.parameters[0]
    # The fit sees scaled features. The first layer takes the scaling over again at the end.
    parameters = [first * spread.T, start.parameters[1] + first @ mean, *map(np.copy, start.parameters[2:])]
    layers = Layers(examples.names, parameters)
    momenta, energies = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    epochs = max(epochs, _LEAST_STEPS * _BATCH // max(len(examples.sizes), _BATCH))
    order = np.concatenate([chance.permutation(len(examples.sizes)) for _ in range(epochs)])
    steps = max(1, len(order) // _BATCH)
    for step, batch in enumerate(_batches(examples, order), 1):
        outputs = layers.activations((batch.features - mean) / spread)
        errors = _errors(batch.features[0] + outputs[-1][0], batch)
        rate = _RATE * min(step / _WARM_UP_STEPS, 1.01 - step / steps)
        for at, gradient in enumerate(_gradients(layers, outputs, errors)):
            momenta[at] += _MOMENTUM_RATE * (gradient - momenta[at])
            energies[at] += max(_ENERGY_RATE, 1 / step) * (gradient**2 - energies[at])
            parameters[at] -= rate * (momenta[at] / (np.sqrt(energies[at]) + 1e-8) + _DECAY * parameters[at])
        advance(1 / steps)
    first = parameters[0] / spread.T
    return Layers(examples.names, [first, parameters[1] - first @ mean, *parameters[2:]])


def random_layers(examples: Examples, hidden: Sequence[int], seed: int) -> Layers:
    """Layers that correct nothing yet, because their last layer is zero."""
    chance, parameters = np.random.default_rng(seed), list[Floats]()
    for inputs, units in pairwise((len(examples.names), *hidden, 1)):
        layer = chance.normal(0, inputs**-0.5 if units > 1 else 0, (units, inputs))
        parameters += [layer.astype(np.float32), np.zeros((units, 1), np.float32)]
    mean, spread = _scaling(examples)
    parameters[0] /= spread.T
    parameters[1] -= parameters[0] @ mean
    return Layers(examples.names, parameters)


def mean_loss(examples: Examples, layers: Layers) -> float:
    """The cross-entropy of the right answers, in nats."""
    total = 0.0
    for batch in _batches(examples, np.arange(len(examples.sizes))):
        logits = batch.features[0] + layers.activations(batch.features)[-1][0]
        odds = _odds(logits)
        right = np.where(batch.answers == NONE, 1, odds[batch.starts + batch.answers])
        total -= float(np.log(right / (np.add.reduceat(odds, batch.starts) + 1)).sum())
    return total / len(examples.sizes)


def _scaling(examples: Examples) -> tuple[Floats, Floats]:
    """Each feature's mean and spread, as columns."""
    sample = examples.features[:: max(1, len(examples.features) // _SCALING_ROWS)].astype(np.float64)
    mean, spread = sample.mean(0), sample.std(0) + _LEAST_SPREAD
    return mean.astype(np.float32)[:, None], spread.astype(np.float32)[:, None]


def _batches(examples: Examples, order: Ints) -> Iterator[_Batch]:
    starts = examples.sizes.cumsum() - examples.sizes
    for some in np.array_split(order, max(1, len(order) // _BATCH)):
        sizes = examples.sizes[some]
        shifts = starts[some] - (sizes.cumsum() - sizes)
        rows = np.repeat(shifts, sizes) + np.arange(sizes.sum())
        yield _Batch(examples.features[rows].astype(np.float32).T, sizes, examples.answers[some])


def _odds(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits.clip(-LARGEST_LOGIT, LARGEST_LOGIT))
    return odds


def _errors(logits: Floats, batch: _Batch) -> Floats:
    """The gradient of the mean loss at each candidate's logit."""
    odds = _odds(logits)
    errors: Floats = odds / np.repeat(np.add.reduceat(odds, batch.starts) + 1, batch.sizes)
    errors[(batch.starts + batch.answers)[batch.answers != NONE]] -= 1
    # Smaller ones would be denormal in the products, and those are very slow.
    errors[abs(errors) < 1e-12] = 0
    return errors / len(batch.sizes)


def _gradients(layers: Layers, outputs: Sequence[Floats], errors: Floats) -> list[Floats]:
    gradients: list[Floats] = []
    errors = errors[None]
    for layer in reversed(range(len(outputs) - 1)):
        gradients[:0] = [errors @ outputs[layer].T, errors.sum(1, keepdims=True)]
        if layer:
            errors = (layers.parameters[2 * layer].T @ errors) * (outputs[layer] > 0)
    return gradients
