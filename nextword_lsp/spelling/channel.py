"""The error model of the noisy channel: how likely a writer is to type these letters for each word.

It works in three stages, each slower and more exact than the last. `neighbours.py` shortlists similar words,
`rewrites.py` aligns them with the typed letters, and a log-linear model over string distances rescores the
best. `model_build/spelling` fits the weights, and the server comes here through `search.py`.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Indel, JaroWinkler
from rapidfuzz.process import cdist

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.spelling.neighbours import Neighbours, sound_of
from nextword_lsp.spelling.rewrites import Rewrites

_FOLDER = Path(__file__).parent.parent / "data" / "english"
# The list serves poor spellers, so its channel is fitted on their misspellings. Autocorrect mostly meets
# typos, so its channel is fitted on typists' errors too.
CHANNEL, SLIP_CHANNEL = _FOLDER / "channel.npz", _FOLDER / "slips.npz"
# Costs are negative natural logarithms of probabilities. These are the priors of the two kinds of mistake:
# typos are commoner than phonetic spellings.
_KIND_COSTS = np.array([0, 1], np.float32)
_SAME_BY_EAR = 5.0  # two words sound alike if their phonetic alignment costs less than this
_WEIGHED = 40  # candidates that reach the last stage
_UNFINISHED = 0.007  # scales the likelihood when the letters are only the start of a word
_VOWELS = re.compile("[aeiouy]+")


class Meant(NamedTuple):
    """The words that the typed letters may stand for."""

    words: Ints  # word ids, the likeliest first
    likelihoods: Floats  # of the typed letters for each word, where its own letters have about 1


class Channel(NamedTuple):
    """A fitted error model: the rewrite rules, and the weights that rescore their candidates."""

    rewrites: Rewrites
    weights: Floats  # of the columns of `describe`

    def find(self, typed: str, neighbours: Neighbours, chances: Floats, may_go_on: bool = False) -> Meant:
        """Returns the words that the search key `typed` may stand for.

        `chances` is the prior probability of each word id. With `may_go_on`, the letters may also be the
        start of a word.
        """
        words = neighbours.find(typed, chances, may_go_on)
        if not len(words):
            return Meant(words, chances[words])
        texts = [neighbours.keys[word] for word in words.tolist()]
        costs, costs_of_starts = self.rewrites.align(typed, texts)
        shares = np.ones(len(words))
        if may_go_on:
            # Each word competes a second time, as the prefix of it that matches the letters best.
            cuts = costs_of_starts.min(2).argmin(0)
            texts += [text[:cut] for text, cut in zip(texts, cuts.tolist(), strict=True)]
            costs = np.concatenate([costs, costs_of_starts[cuts, np.arange(len(words))]])
            words, shares = np.tile(words, 2), np.append(shares, shares * _UNFINISHED)
        best = (_either_kind(costs) - np.log(chances[words] * shares)).argsort(kind="stable")[:_WEIGHED]
        features = describe(typed, [texts[at] for at in best.tolist()], costs[best])
        likelihoods = np.exp(features @ self.weights) * shares[best]
        words, places = np.unique(words[best], return_inverse=True)
        likelihoods = np.bincount(places, likelihoods).astype(np.float32)
        order = (-likelihoods * chances[words]).argsort(kind="stable")
        return Meant(words[order], likelihoods[order])

    def sounds_like(self, typed: str, meant: str) -> bool:
        """Returns whether `typed` could be a phonetic spelling of `meant`."""
        [[_, by_ear]], _ = self.rewrites.align(typed, [meant])
        return bool(by_ear < _SAME_BY_EAR) or sound_of(typed) == sound_of(meant)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, weights=self.weights, **self.rewrites._asdict())


@cache
def shipped_channel(for_slips: bool) -> Channel:
    """Loads the channel for autocorrect if `for_slips` is set, and else the one for the list."""
    with np.load(SLIP_CHANNEL if for_slips else CHANNEL) as arrays:
        return Channel(Rewrites(*(arrays[name] for name in Rewrites._fields)), arrays["weights"])


def describe(typed: str, texts: list[str], costs: Floats) -> Floats:
    """Returns a row of features for each text, which say how it differs from `typed`.

    `costs` are the alignment costs. The strings are also compared by sound, with all vowels alike, and with
    their letters sorted.
    """
    columns = [*costs.T, _either_kind(costs) - _either_kind(np.zeros_like(costs))]
    for view in (str, sound_of, _without_vowels, _in_any_order):
        mine, theirs = view(typed), list(map(view, texts))
        for scorer in (OSA.distance, Indel.distance, JaroWinkler.distance):
            columns.append(cdist([mine], theirs, scorer=scorer)[0])
        traits = [
            (it != mine, it[:1] != mine[:1], it[-1:] != mine[-1:], len(it) - len(mine)) for it in theirs
        ]
        columns += list(np.array(traits).T)
    return np.array(columns, np.float64).T


def _either_kind(costs: Floats) -> Floats:
    """Returns the cost of a mistake of either kind, by summing the probabilities of the two."""
    either: Floats = -np.logaddexp.reduce(-costs - _KIND_COSTS, axis=1)
    return either


def _without_vowels(text: str) -> str:
    return _VOWELS.sub("a", text)


def _in_any_order(text: str) -> str:
    return "".join(sorted(text))
