"""Fits the multilayer perceptron for one of the ranker's jobs, in plain NumPy.

The loss is the cross-entropy of a softmax over an example's candidates and "none of them", whose logit is
fixed at 0. The optimizer is Adam with decoupled weight decay (AdamW). Its learning rate has a linear warm-up
and then a linear decay.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from model_build.train.examples import NONE, Examples
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.ranker import LARGEST_LOGIT, Layers

_BATCH_SIZE = 256  # examples
_LEARNING_RATE = 3e-3  # the scale of the learning rate
_WARM_UP_STEPS = 100
_LEAST_STEPS = 300  # a small training set gets more epochs, to reach about this many steps
_WEIGHT_DECAY = 0.02
# These are 1 - beta1 and 1 - beta2 in the usual notation of Adam.
_FIRST_MOMENT_RATE = 0.1
_SECOND_MOMENT_RATE = 0.005
_SCALING_ROWS = 200_000  # about this many rows are sampled to estimate each feature's mean and deviation
_LEAST_DEVIATION = 0.05  # added to each deviation, so that a nearly constant feature is not blown up


class _Batch(NamedTuple):
    """A minibatch of examples, with the candidates of all of them side by side."""

    features: Floats  # a column for each candidate
    sizes: Ints
    answers: Ints

    @property
    def starts(self) -> Ints:
        """The column at which each example's candidates start."""
        starts: Ints = self.sizes.cumsum() - self.sizes
        return starts


def fit_layers(
    examples: Examples, start: Layers, epochs: int, seed: int, advance: Callable[[float], None]
) -> Layers:
    """Returns the weights that training reaches from `start`.

    `advance` is called after each step with that step's share of the work.
    """
    rng = np.random.default_rng(seed)
    mean, deviation = _scaling(examples)
    first = start.parameters[0]
    # Training works on standardized features. At the end, the standardization is folded into the first layer,
    # so that the server can pass raw features.
    parameters = [
        first * deviation.T,
        start.parameters[1] + first @ mean,
        *map(np.copy, start.parameters[2:]),
    ]
    layers = Layers(examples.names, parameters)
    first_moments, second_moments = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    epochs = max(epochs, _LEAST_STEPS * _BATCH_SIZE // max(len(examples.sizes), _BATCH_SIZE))
    order = np.concatenate([rng.permutation(len(examples.sizes)) for _ in range(epochs)])
    steps = max(1, len(order) // _BATCH_SIZE)
    for step, batch in enumerate(_batches(examples, order), 1):
        outputs = layers.activations((batch.features - mean) / deviation)
        errors = _errors(batch.features[0] + outputs[-1][0], batch)
        rate = _LEARNING_RATE * min(step / _WARM_UP_STEPS, 1.01 - step / steps)
        for at, gradient in enumerate(_gradients(layers, outputs, errors)):
            first_moments[at] += _FIRST_MOMENT_RATE * (gradient - first_moments[at])
            second_moments[at] += max(_SECOND_MOMENT_RATE, 1 / step) * (gradient**2 - second_moments[at])
            direction = first_moments[at] / (np.sqrt(second_moments[at]) + 1e-8)
            parameters[at] -= rate * (direction + _WEIGHT_DECAY * parameters[at])
        advance(1 / steps)
    first = parameters[0] / deviation.T
    return Layers(examples.names, [first, parameters[1] - first @ mean, *parameters[2:]])


def random_layers(examples: Examples, hidden: Sequence[int], seed: int) -> Layers:
    """Returns random initial weights.

    The last layer is zero, so they leave the baseline logits as they are.
    """
    rng, parameters = np.random.default_rng(seed), list[Floats]()
    for inputs, units in pairwise((len(examples.names), *hidden, 1)):
        layer = rng.normal(0, inputs**-0.5 if units > 1 else 0, (units, inputs))
        parameters += [layer.astype(np.float32), np.zeros((units, 1), np.float32)]
    mean, deviation = _scaling(examples)
    parameters[0] /= deviation.T
    parameters[1] -= parameters[0] @ mean
    return Layers(examples.names, parameters)


def mean_loss(examples: Examples, layers: Layers) -> float:
    """Returns the mean cross-entropy of the right answers, in nats."""
    total = 0.0
    for batch in _batches(examples, np.arange(len(examples.sizes))):
        logits = batch.features[0] + layers.activations(batch.features)[-1][0]
        odds = _odds(logits)
        right = np.where(batch.answers == NONE, 1, odds[batch.starts + batch.answers])
        total -= float(np.log(right / (np.add.reduceat(odds, batch.starts) + 1)).sum())
    return total / len(examples.sizes)


def _scaling(examples: Examples) -> tuple[Floats, Floats]:
    """Returns each feature's mean and standard deviation, as columns."""
    sample = examples.features[:: max(1, len(examples.features) // _SCALING_ROWS)].astype(np.float64)
    mean, deviation = sample.mean(0), sample.std(0) + _LEAST_DEVIATION
    return mean.astype(np.float32)[:, None], deviation.astype(np.float32)[:, None]


def _batches(examples: Examples, order: Ints) -> Iterator[_Batch]:
    """Yields the examples whose indices are in `order`, in minibatches."""
    starts = examples.sizes.cumsum() - examples.sizes
    for some in np.array_split(order, max(1, len(order) // _BATCH_SIZE)):
        sizes = examples.sizes[some]
        shifts = starts[some] - (sizes.cumsum() - sizes)
        rows = np.repeat(shifts, sizes) + np.arange(sizes.sum())
        yield _Batch(examples.features[rows].astype(np.float32).T, sizes, examples.answers[some])


def _odds(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits.clip(-LARGEST_LOGIT, LARGEST_LOGIT))
    return odds


def _errors(logits: Floats, batch: _Batch) -> Floats:
    """Returns the gradient of the mean loss with respect to each candidate's logit."""
    odds = _odds(logits)
    errors: Floats = odds / np.repeat(np.add.reduceat(odds, batch.starts) + 1, batch.sizes)
    errors[(batch.starts + batch.answers)[batch.answers != NONE]] -= 1
    # Smaller values would give denormal numbers in the matrix products, and those are very slow.
    errors[abs(errors) < 1e-12] = 0
    return errors / len(batch.sizes)


def _gradients(layers: Layers, outputs: Sequence[Floats], errors: Floats) -> list[Floats]:
    """Returns the gradient of each parameter, in the order of `layers.parameters`, by backpropagation."""
    gradients: list[Floats] = []
    errors = errors[None]
    for layer in reversed(range(len(outputs) - 1)):
        gradients[:0] = [errors @ outputs[layer].T, errors.sum(1, keepdims=True)]
        if layer:
            errors = (layers.parameters[2 * layer].T @ errors) * (outputs[layer] > 0)
    return gradients
