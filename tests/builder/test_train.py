import json

import pytest
from support import invented_text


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
