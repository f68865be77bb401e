import json
import math
import re

import pytest
from support import invented_text

from model_build.options import METHODS
from nextword_lsp.model.reader import Model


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


def test_evaluate_compares_models_and_explains_perplexity(build, nextword, tmp_path):
    models = [build("a b c", "--smoothing", method, name=method) for method in ("stupid", "katz")]
    output = nextword("evaluate", tmp_path / "corpus.txt", "--model", models[0], "--model", models[1])
    assert re.search(r"perplexity +none +\d", output)
    assert "Perplexity counts words" in output and "not probabilities" in output
    (tmp_path / "empty.txt").write_text("42")
    assert "no words" in nextword("evaluate", tmp_path / "empty.txt", "--model", models[0], status=1)


def test_a_trained_ranker_learns_what_the_model_cannot_know(nextword, tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "model.txt").write_text(invented_text(500))
    # The held-out writers use other words than the model has.
    (corpus / "writer.txt").write_text(invented_text(400, seed=1).replace("a", "ya").replace("e", "we"))
    (tmp_path / "test.txt").write_text(invented_text(150, seed=2).replace("a", "za").replace("e", "ve"))
    nextword("train", corpus, "-o", tmp_path / "ranker.npz", "--hold-out", "writer*", "--words", 3000)
    nextword("build", corpus / "model.txt", "-o", tmp_path / "model")
    alone, ranked = (
        json.loads(
            nextword("evaluate", tmp_path / "test.txt", "--model", tmp_path / "model", "--json", *options)
        )[0]
        for options in ((), ("--ranker", tmp_path / "ranker.npz"))
    )
    assert ranked["saved@3"] > alone["saved@3"] + 10


def test_the_fit_is_calibrated():
    import numpy as np

    from model_build.train.examples import Examples
    from model_build.train.fit import fit_ranker

    # Two candidates that the mix cannot tell apart: the marked one is right 60% of the time, the other 10%.
    pair = np.array([[-1, 1], [-1, 0]], np.float16)
    answers = np.tile([0] * 6 + [1] + [-1] * 3, 3000)
    examples = Examples(np.tile(pair, (len(answers), 1)), np.full(len(answers), 2), answers)
    ranker = fit_ranker(examples, 3, 0, lambda share: None)
    assert ranker.confidences(pair.T.astype(np.float32)) == pytest.approx([0.6, 0.1], abs=0.02)


def test_inspect_and_its_report(nextword, tmp_path):
    source = tmp_path / "<i>&.txt"
    source.write_text("one one one one one two\n\none two three\n")
    nextword("build", source, "-o", tmp_path / "model", "--order", 3)
    assert "9 words in 2 lines" in nextword("inspect", tmp_path / "model", "--html", tmp_path / "report.html")
    unigrams = Model(tmp_path / "model").info["corpus"]["orders"][0]
    assert (unigrams["top"][0], unigrams["cover_50"], unigrams["cover_90"]) == (["one", 6], 1, 4)
    page = (tmp_path / "report.html").read_text()
    assert page.count("<svg") == 2 and "one one one" in page and "&lt;i&gt;&amp;.txt" in page
    assert not re.search(r'<script|<link|src=|href="[^#]', page)


def test_arpa_export(build, nextword, tmp_path):
    nextword(
        "export", build("a b\na\n", "--lines", "--order", 2, "--smoothing", "stupid"), "-o", tmp_path / "arpa"
    )
    text = (tmp_path / "arpa").read_text()
    assert text.startswith("\\data\\\nngram 1=5\nngram 2=4\n") and text.endswith("\n\\end\\\n")
    rows = {fields[1]: fields for line in text.splitlines() if len(fields := line.split("\t")) > 1}
    assert set(rows) == {"<s>", "</s>", "<unk>", "a", "b", "<s> a", "a b", "a </s>", "b </s>"}
    assert [10 ** float(value) for value in (rows["a b"][0], rows["a"][2])] == pytest.approx(
        [0.5, 0.4], rel=1e-3
    )


@pytest.mark.arpa
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("options", [(), ("--max-size", "25kB", "--order", 4)])
def test_kenlm_agrees(build, nextword, tmp_path, method, options):
    import kenlm

    model = Model(build(invented_text(1500), "--lines", "--smoothing", method, *options))
    nextword("export", model.path, "-o", tmp_path / "model.arpa")
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    for line in (invented_text(60, seed=1) + "unheard words.").replace(".", " .").splitlines():
        words = [0, *(model.vocabulary.find(token) or 1 for token in line.split()), 0]
        matches = [model.look_up(model.match(words[:at]), words[at]) for at in range(1, len(words))]
        ours = [math.log10(match.probability) for match in matches]
        assert [score for score, _, _ in theirs.full_scores(line)] == pytest.approx(ours, abs=1e-3)
