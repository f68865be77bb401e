"""Training the ranker."""

import json
import random
import re

import numpy as np
import pytest
from fixture_ranker import FixtureRanker
from support import Writer, invented_text

from model_build.corpus.read import Passage
from model_build.train import writers
from model_build.train.examples import Examples, find_target, verbatim_example
from model_build.train.fit import fit_layers, mean_loss, random_layers
from nextword_lsp.complete.completer import Completer
from nextword_lsp.languages.models import Models, raise_error
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segment import Segment
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.ranking.features import Features
from nextword_lsp.ranking.ranker import Ranker, load_ranker
from nextword_lsp.text.markdown.blocks import Syntax


def test_a_trained_ranker_beats_the_plain_mix(nextword, tmp_path):
    corpus, trained, flat = tmp_path / "corpus", tmp_path / "trained.npz", tmp_path / "flat.npz"
    corpus.mkdir()
    (corpus / "model.txt").write_text(invented_text(500))
    # The held-out writers use other words than the model has, so its predictions only mislead.
    (corpus / "writer.txt").write_text(invented_text(400, seed=1).replace("a", "ya").replace("e", "we"))
    (tmp_path / "test.txt").write_text(invented_text(120, seed=2).replace("a", "za").replace("e", "ve"))
    output = nextword("train", corpus, "-o", trained, "--hold-out", "writer*", "--words", 3000)
    after, before = re.search(r"Validation loss for words: ([\d.]+), from ([\d.]+)", output).groups()
    assert float(after) < 0.8 * float(before)

    zeros = {
        job: weights._replace(parameters=[0 * values for values in weights.parameters])
        for job, weights in load_ranker(trained).layers.items()
    }
    Ranker(zeros, flat).save(flat)
    nextword("build", corpus / "model.txt", "-o", tmp_path / "model")
    arguments = ("evaluate", tmp_path / "test.txt", "--model", tmp_path / "model", "--json", "--ranker")
    [mixed], [ranked] = (json.loads(nextword(*arguments, ranker)) for ranker in (flat, trained))
    assert ranked["saved@1"] > mixed["saved@1"] + 2


def test_evaluate_refuses_a_ranker_of_the_first_release(nextword, tmp_path):
    np.savez(tmp_path / "old.npz", np.zeros((1, 114)), np.zeros((1, 1)))
    (tmp_path / "a.txt").write_text("Some words.")
    output = nextword("evaluate", tmp_path / "a.txt", "--ranker", tmp_path / "old.npz", status=1)
    assert "old.npz" in output and "another release" in output


def test_the_fit_is_calibrated():
    # Two candidates that the mix cannot tell apart: the marked one is right 60% of the time, the other 10%.
    pair = Features(("base", "mark"), np.array([[-1, -1], [1, 0]], np.float32))
    examples = Examples.of([(pair, answer) for answer in ([0] * 6 + [1] + [-1] * 3) * 3000])
    weights = fit_layers(examples, random_layers(examples, (8,), 0), 3, 0, lambda share: None)
    assert Ranker({"words": weights}, None).confidences(pair) == pytest.approx([0.6, 0.1], abs=0.02)
    entropy = -sum(chance * np.log(chance) for chance in (0.6, 0.1, 0.3))
    assert mean_loss(examples, weights) == pytest.approx(entropy, abs=0.01)


class Recorder(FixtureRanker):
    def has_seen(self, features):
        return any(
            seen.names == features.names
            and seen.values.shape == features.values.shape
            and np.allclose(seen.values, features.values, atol=1e-5)
            for seen in self.seen
        )


def test_training_and_serving_give_equal_features(tmp_path):
    above, below = (
        "# Ships\n\nThe harbour wall is old.\n\n",
        "\n\nThe harbour master, Orvenna, runs `tide --next`.",
    )
    typed = "We saw the harbour wall. Then we saw Orvenna, the harbour master, run `tide --next` twice."
    other = "The harbour wall was mended. We saw the harbour master run `tide --next` there.\n"
    (tmp_path / "other.md").write_text(other)
    lexicon, recorder = Lexicon(), Recorder()
    models = Models(lexicon, raise_error)
    models.choose([], ["en"])
    completer = Completer(models)
    server = Writer(tmp_path, ranker=recorder, ghostConfidence=0)
    workspace = SegmentedIndex([Segment([Document(other, Syntax.MARKDOWN, lexicon).whole()])])
    sitting = writers.Sitting(Passage(typed, Syntax.MARKDOWN), above, below, workspace)
    targets, matches = [], 0
    for moment in writers.SimulatedWriter(lexicon, [], random.Random(0)).type(sitting, 1000):
        before = above + moment.cursor.before
        if (example := verbatim_example(moment)) and before.endswith((" ", "`")):
            server.ghost(f"{before}$0{below}")
            matches += recorder.has_seen(example[0]) or pytest.fail(before)
        if target := find_target(moment):
            targets.append(target.form)
            words, letters = (
                completer.context_at(target.cursor).words,
                target.form[:2] * target.form.isalpha(),
            )
            space = " " * (not moment.token[0].isalpha() and not before.endswith(" "))
            server.words(f"{before}{space}{letters}$0{below}")
            candidates = words.prediction.mix.candidates(letters.lower())
            assert recorder.has_seen(words.prediction.describe(candidates, letters)), before
    assert " ".join(targets).startswith(
        "We saw the harbour wall . Then we saw Orvenna , the harbour master ,"
    )
    assert targets[-3:] == ["<code>", "twice", "."] and matches > 8
