"""Each smoothing method gives the probabilities that its formula does."""

import random
from collections import Counter
from functools import cache

import pytest
from support import invented_text

from model_build.options import METHODS
from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.reader import Model

# With <s> around each line. Unigrams: a 4, b 3, c 2, <s> 4, and <unk> is given 1: 14 in all.
# Bigrams: <s> a 4, a b 3, a c 1, b <s> 2, b c 1, c <s> 2.
TINY = "a b\na b\na b c\na c\n"


@cache
def link(model):
    return LinkedModel(model, Lexicon())


def distribution(model, matched):
    """Returns the distribution as the server sees it, in the order of the model's words."""
    return link(model).distribution(matched, 1)[link(model).words]


def probability(model, *ngram):
    *context, word = map(model.vocabulary.find, ngram)
    matched = model.match(context)
    found = model.look_up(matched, word).probability
    assert found == pytest.approx(distribution(model, matched)[word], rel=1e-4)
    return pytest.approx(found, rel=3e-3)


@pytest.fixture
def model(build):
    return lambda text, method, *options: Model(build(text, "--lines", "--smoothing", method, *options))


def test_stupid_backoff(model):
    stupid = model(TINY, "stupid", "--order", 3)
    assert probability(stupid, "a", "b", "c") == 1 / 3
    assert probability(stupid, "<s>", "a", "c") == 1 / 4
    assert probability(stupid, "a", "a") == 0.4 * 4 / 14
    assert probability(stupid, "a", "b", "a") == 0.4 * 0.4 * 4 / 14


@pytest.mark.parametrize("share", [0.8, 0.6])
def test_fixed_backoff(model, share):
    fixed, rest = model(TINY, "fixed-backoff", "--order", 3, "--backoff-share", share), 1 - share
    assert probability(fixed, "a", "b", "c") == share / 3 + rest * share / 3 + rest * rest * 2 / 14
    assert probability(fixed, "a", "b", "a") == rest * rest * 4 / 14
    assert probability(fixed, "c", "a", "b") == share * 3 / 4 + rest * 3 / 14


def test_absolute_discounting(model):
    absolute = model(TINY, "absolute", "--order", 2)
    unigram_discount, discount = 1 / (1 + 2 * 1), 2 / (2 + 2 * 2)  # n1 / (n1 + 2 n2)
    unigram_b = (3 - unigram_discount) / 14 + unigram_discount * 5 / 14 / 5
    assert probability(absolute, "b") == unigram_b
    assert probability(absolute, "a", "b") == (3 - discount) / 4 + discount * 2 / 4 * unigram_b
    assert probability(absolute, "c", "b") == discount * 1 / 2 * unigram_b


def test_kneser_ney_counts_contexts_and_not_uses(model):
    kneser_ney = model(TINY, "kneser-ney", "--order", 2)
    # Different words before: a 1, b 1, c 2, <s> 2, <unk> 1. Too few to estimate: discounts .5, 1 and 1.5.
    uniform = (3 * 0.5 + 2 * 1) / 7 / 5
    assert probability(kneser_ney, "a") == 0.5 / 7 + uniform
    once, thrice = 1 - 2 / 3 * 2 / 2, 3 - 4 / 3 * 1 / 1  # the bigrams' discounts, with Y = 1/3
    assert probability(kneser_ney, "a", "c") == (1 - once) / 4 + (thrice + once) / 4 * (1 / 7 + uniform)


def pairs(times_seen):
    """Lines of "x word", so that bigram counts are known. Each line adds "<s> x" and "word <s>" too."""
    words = ("".join(random.Random(at).choices("bcdfgh", k=9)) for at in range(1000))
    counts = {next(words): count for count, how_many in times_seen.items() for _ in range(how_many)}
    return "".join(f"x {word}\n" * count for word, count in counts.items()), counts


def test_modified_kneser_ney_discounts(model):
    text, counts = pairs({1: 8, 2: 4, 3: 2, 4: 1})
    kneser_ney, total = model(text, "kneser-ney", "--order", 2), 26
    y = 16 / (16 + 2 * 8)
    discounts = {1: 1 - 2 * y * 8 / 16, 2: 2 - 3 * y * 4 / 8, 3: 3 - 4 * y * 2 / 4}
    rest = (8 * discounts[1] + 4 * discounts[2] + 3 * discounts[3]) / total
    for word, count in counts.items():
        lower = probability(kneser_ney, word).expected
        assert probability(kneser_ney, "x", word) == (count - discounts[min(count, 3)]) / total + rest * lower


def test_katz(model):
    seen = {1: 60, 2: 20, 3: 10, 4: 6, 5: 4, 6: 3}
    text, counts = pairs(seen)
    katz, total = model(text, "katz", "--order", 2), sum(counts.values())
    trusted = 6 * seen[6] / seen[1]
    ratios = {r: ((r + 1) * seen[r + 1] / (r * seen[r]) - trusted) / (1 - trusted) for r in range(1, 6)}
    for word, count in counts.items():
        assert probability(katz, "x", word) == ratios.get(count, 1) * count / total
    # Good-Turing leaves n1 / N for the unseen: x, <s> and <unk>, by their unigram counts.
    assert probability(katz, "x", "x") == seen[1] / total * total / (2 * total + 1)


def test_interpolation_weights_maximise_the_likelihood():
    import numpy as np

    from model_build.ngram.count import Level
    from model_build.ngram.interpolation import fit_weights

    def level(parents, words, counts):
        return Level(*map(np.array, (parents, words, counts)), None, None, None)

    # Four tokens equally likely, and only "2 3" as a bigram. Validation has "2 3" 700 times and "2 1" 300.
    levels = [level([0] * 4, [0, 1, 2, 3], [8] * 4), level([2], [3], [8])]
    weights = fit_weights(levels, np.array([0] + [2, 3] * 700 + [2, 1] * 300))
    # The best w makes w + (1 - w) / 4 equal to 0.7. A count of 8 is in bucket 4.
    assert weights[1, 4] == pytest.approx(0.6, abs=0.005)


def test_interpolated_mixes_frequencies_with_one_weight_for_a_context(model):
    interpolated = model(TINY * 30, "interpolated", "--order", 2)
    unigram = {word: count * 30 / (13 * 30 + 1) for word, count in {"a": 4, "b": 3, "c": 2}.items()}
    rest = probability(interpolated, "a", "a").expected / unigram["a"]
    assert 0 < rest < 0.2
    assert probability(interpolated, "a", "b") == (1 - rest) * 3 / 4 + rest * unigram["b"]


@pytest.mark.parametrize("method", [method for method in METHODS if method != "stupid"])
@pytest.mark.parametrize(
    "options", [(), ("--min-count", "1,2,3", "--order", 6), ("--max-size", "15kB"), ("--split", "80/20/0")]
)
def test_probabilities_sum_to_one(model, method, options):
    text = invented_text(800)
    built = model(text, method, *options)
    for line in (
        text.replace(".", "").splitlines()[:15] + invented_text(15, seed=1).replace(".", "").splitlines()
    ):
        words = [built.vocabulary.find(word) or 1 for word in line.split()]
        for end in range(len(words)):
            assert distribution(built, built.match([0, *words[:end]])).sum() == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("method", ["absolute", "katz", "kneser-ney"])
def test_leaving_out_singles_changes_no_other_estimate(model, method):
    text = invented_text(1500)
    lines = [line.replace(".", "").split() for line in text.splitlines()]
    # Lines this long would count once as boilerplate, so the check uses n-grams that are far above the cut.
    common = [ngram for ngram, _ in Counter(tuple(line[1:3]) for line in lines).most_common(20)]
    whole = model(text, method, "--order", 3)
    expected = [probability(whole, *ngram) for ngram in common]
    cut = model(text, method, "--order", 3, "--min-count", "1,1,2")
    assert cut.info["ngrams"][2] < whole.info["ngrams"][2]
    assert [probability(cut, *ngram).expected for ngram in common] == expected


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("order", [1, 2, 6])
def test_one_word_is_enough(model, method, order):
    assert probability(model("word", method, "--order", order), "<s>", "word").expected > 0
