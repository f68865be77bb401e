"""The ranker's confidences, and the loading of its file."""

import numpy as np
import pytest
from fixture_ranker import WEIGHTS, FixtureRanker
from support import Writer

from nextword_lsp.ranking.features import Features
from nextword_lsp.ranking.ranker import Layers, Ranker, RankerError, load_ranker


def doubling(path, *names):
    """A ranker that doubles a candidate's odds for each unit of its last feature."""
    row = np.zeros((1, len(names)), np.float32)
    row[0, -1] = np.log(2)
    Ranker({"words": Layers(names, [row, np.zeros((1, 1))])}, path).save(path)
    return load_ranker(path)


def test_confidences_leave_room_for_none(tmp_path):
    features = Features(("base", "mark"), np.array([[0, 0], [1, 0]], np.float32))
    assert doubling(tmp_path / "r.npz", "base", "mark").confidences(features) == pytest.approx([0.5, 0.25])


def test_the_features_of_an_absent_source_count_as_zero(tmp_path):
    names, chance = ("base", "network", "mark"), np.random.default_rng(0)
    parameters = [chance.normal(size=shape) for shape in [(4, 3), (4, 1), (1, 4), (1, 1)]]
    ranker = Ranker({"words": Layers(names, parameters)}, tmp_path)
    values = chance.normal(size=(3, 5))
    without = ranker.confidences(Features(("base", "mark"), values[[0, 2]]))
    assert without != pytest.approx(ranker.confidences(Features(names, values)))
    values[1] = 0
    assert without == pytest.approx(ranker.confidences(Features(names, values)))


def test_features_find_their_job_and_their_weights_by_name(tmp_path):
    def layers(*names):
        return Layers(names, [np.log([[1, 2, 3]]), np.zeros((1, 1))])

    ranker = Ranker({"words": layers("share", "a", "b"), "echoes": layers("echo", "b", "c")}, tmp_path)
    values = np.array([[0], [1]])
    found = [ranker.confidences(Features((first, "b"), values)).item() for first in ("share", "echo")]
    assert found == pytest.approx([3 / 4, 2 / 3])


def test_an_unknown_feature_is_refused_by_name(tmp_path):
    with pytest.raises(RankerError, match=r'r\.npz.*lacks the feature "mark"'):
        doubling(tmp_path / "r.npz", "base", "other").confidences(
            Features(("base", "mark"), np.zeros((2, 1)))
        )


def test_the_fixture_ranker_weighs_only_features_that_exist():
    ranker = FixtureRanker()
    assert Writer(ranker=ranker).ghost("We saw the gate.\n\n" * 4 + "We saw t$0") == "he gate."
    assert {name for features in ranker.seen for name in features.names} >= WEIGHTS.keys()


def test_a_ranker_of_the_first_release_is_refused(tmp_path):
    np.savez(tmp_path / "old.npz", np.zeros((1, 114)), np.zeros((1, 1)))
    with pytest.raises(RankerError, match=r"old\.npz.*another release"):
        load_ranker(tmp_path / "old.npz")


@pytest.mark.parametrize("content", [b"", b"text", b"PK\x03\x04 cut short"])
def test_another_file_is_refused(tmp_path, content):
    (tmp_path / "r.npz").write_bytes(content)
    with pytest.raises(RankerError, match="not a ranker"):
        load_ranker(tmp_path / "r.npz")
