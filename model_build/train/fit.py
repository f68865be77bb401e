"""Fits the ranker's weights: a softmax over the candidates and "none of them", by Adam."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from model_build.train.examples import Examples
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.ranker import Ranker

_HIDDEN = (96, 48)
_BATCH = 256
_RATE = 3e-3
_DECAY = 0.02


def fit_ranker(examples: Examples, epochs: int, seed: int, advance: Callable[[float], None]) -> Ranker:
    chance = np.random.default_rng(seed)
    sample = examples.features[:: max(1, len(examples.features) // 200_000)].astype(np.float64)
    mean, spread = (column.astype(np.float32)[:, None] for column in (sample.mean(0), sample.std(0) + 0.05))
    parameters: list[Floats] = []
    for inputs, units in pairwise((len(mean), *_HIDDEN, 1)):
        weights = chance.normal(0, (1 / inputs) ** 0.5 * (units > 1), (units, inputs))
        parameters += [weights.astype(np.float32), np.zeros((units, 1), np.float32)]
    ranker, starts = Ranker(parameters), examples.sizes.cumsum() - examples.sizes
    momenta, energies = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    order = np.concatenate([chance.permutation(len(starts)) for _ in range(epochs)])
    batches = np.array_split(order, max(1, len(order) // _BATCH))
    for step, batch in enumerate(batches, 1):
        sizes = examples.sizes[batch]
        rows = np.repeat(starts[batch] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
        features = examples.features[rows].astype(np.float32).T
        outputs = ranker.activations((features - mean) / spread)
        errors = _errors(features[0] + outputs[-1][0], sizes, examples.answers[batch])
        rate = _RATE * min(step / 100, 1 - step / len(batches) + 0.01)
        for at, gradient in enumerate(_gradients(ranker, outputs, errors)):
            momenta[at] += 0.1 * (gradient - momenta[at])
            energies[at] += max(0.005, 1 / step) * (gradient**2 - energies[at])
            parameters[at] -= rate * (momenta[at] / (np.sqrt(energies[at]) + 1e-8) + _DECAY * parameters[at])
        advance(1 / len(batches))
    # The first layer takes over the scaling, so that the server can pass features as they are.
    weights = parameters[0] / spread.T
    return Ranker([weights, parameters[1] - weights @ mean, *parameters[2:]])


def _errors(logits: Floats, sizes: Ints, answers: Ints) -> Floats:
    """The gradient of the mean loss at each candidate's logit."""
    starts, odds = sizes.cumsum() - sizes, np.exp(logits.clip(-40, 60))
    errors: Floats = odds / np.repeat(np.add.reduceat(odds, starts) + 1, sizes)
    errors[(starts + answers)[answers >= 0]] -= 1
    return errors / len(sizes)


def _gradients(ranker: Ranker, outputs: Sequence[Floats], errors: Floats) -> list[Floats]:
    gradients: list[Floats] = []
    errors = errors[None]
    for at in reversed(range(len(ranker.layers))):
        gradients[:0] = [errors @ outputs[at].T, errors.sum(1, keepdims=True)]
        if at:
            errors = (ranker.layers[at][0].T @ errors) * (outputs[at] > 0)
    return gradients
