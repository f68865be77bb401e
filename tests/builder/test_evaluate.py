"""`nextword evaluate`, on examples that can be worked out by hand."""

import json
import math
import re

import pytest


def test_evaluate_on_a_worked_example(build, nextword, tmp_path):
    options = ("--lines", "--order", 2, "--smoothing", "fixed-backoff")
    model = build("the cat\n" * 3 + "the dog\n" * 2 + "my cow\n", *options)
    (tmp_path / "test.txt").write_text("The dog\nThe zebra\n")
    [result] = json.loads(nextword("evaluate", tmp_path / "test.txt", "--lines", "--model", model, "--json"))
    # "The" is first twice, "dog" is second, and "zebra" is unknown. They cost 4 + 4 + 4 + 6 keys.
    expected = {"words": 4, "unknown": 25, "top1": 50, "top3": 75, "score": 100 * 8 / 12}
    expected |= {
        "saved@1": 100 * (3 + 2 + 3) / 18,
        "saved@3": 100 * 9 / 18,
        "size_mb": model.stat().st_size / 1e6,
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected)
    # The five known tokens: the, dog, end, the, and the end after an unknown word. There are 19 unigrams.
    unigrams = [5 / 19, 2 / 19, 6 / 19, 5 / 19, 6 / 19]
    bigrams = [
        0.8 * seen + 0.2 * lower for seen, lower in zip((5 / 6, 2 / 5, 1, 5 / 6), unigrams, strict=False)
    ]
    by_order = [math.prod(chances) ** -0.2 for chances in (unigrams, [*bigrams, 6 / 19])]
    assert result["perplexity_by_order"] == pytest.approx(by_order, rel=2e-3)


def test_evaluate_measures_ghost_text(build, nextword, tmp_path):
    model = build("we sail tomorrow morning\n" * 200, "--lines")
    (tmp_path / "test.txt").write_text("we sail tomorrow morning\nwe sail tonight")
    [result] = json.loads(nextword("evaluate", tmp_path / "test.txt", "--lines", "--model", model, "--json"))
    # After the "w", one Tab writes the 23 characters that are left. The second line gets the same ghost.
    assert (result["ghost_saved"], result["ghost_wrong"]) == pytest.approx((100 * 22 / 39, 100 / 7))
    # At 80 words a minute, each of the two looks takes as long as three keys.
    arguments = (tmp_path / "test.txt", "--lines", "--model", model, "--speed", 80, "--json")
    assert json.loads(nextword("evaluate", *arguments))[0]["ghost_time"] == pytest.approx(100 * 16 / 39)


def test_evaluate_compares_models_and_explains_perplexity(build, nextword, tmp_path):
    models = [build("a b c", "--smoothing", method, name=method) for method in ("stupid", "katz")]
    output = nextword("evaluate", tmp_path / "corpus.txt", "--model", models[0], "--model", models[1])
    assert re.search(r"perplexity +none +\d", output)
    assert "Perplexity counts words" in output and "not probabilities" in output
    (tmp_path / "empty.txt").write_text("42")
    assert "no words" in nextword("evaluate", tmp_path / "empty.txt", "--model", models[0], status=1)
