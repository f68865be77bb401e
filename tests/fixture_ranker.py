"""A ranker with fixed weights, so that retraining the shipped one changes no test of logic."""

from collections import deque

import numpy as np

from nextword_lsp.ranking.ranker import Ranker

# What is added to a candidate's log odds for each unit of a feature. Any other feature counts for nothing.
WEIGHTS = {
    # Words keep their order in the mix, and the writer's habits add to it.
    "share of the candidates": 1,
    "mix, as a share": 2.5,
    "workspace: count after 2": 0.5,
    "this document: count after 2": 0.5,
    # A verbatim match ("echo" in feature names) is trusted by how often, and how far back, the text matches.
    "echo: share": 1,
    "echo: uses": 1.2,
    "echo: longest match": 1.3,
    "echo: matches the whole line": 1,
    "echo: other uses": -0.5,
}
BIASES = {"share of the candidates": 1, "echo: share": -4.5}  # by the first feature, which tells the job


class FixtureRanker(Ranker):
    """A linear ranker with fixed weights. It records the features that it was given in `seen`."""

    def __init__(self):
        self.seen = deque(maxlen=200)

    def confidences(self, features):
        self.seen.append(features)
        weights = np.array([WEIGHTS.get(name, 0) for name in features.names], np.float32)
        odds = np.exp(weights @ features.values + BIASES[features.names[0]])
        return odds / (odds.sum() + 1)
