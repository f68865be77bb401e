import numpy as np
import pytest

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


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (("base", "other"), 'lacks the feature "mark"'),
    ],
)
def test_other_features_are_refused_by_name(tmp_path, names, cause):
    with pytest.raises(RankerError, match=f"r.npz.*{cause}"):
        doubling(tmp_path / "r.npz", *names).confidences(Features(("base", "mark"), np.zeros((2, 1))))


def test_a_ranker_of_the_first_release_is_refused(tmp_path):
    np.savez(tmp_path / "old.npz", np.zeros((1, 114)), np.zeros((1, 1)))
    with pytest.raises(RankerError, match=r"old\.npz.*another release"):
        load_ranker(tmp_path / "old.npz")


@pytest.mark.parametrize("content", [b"", b"text", b"PK\x03\x04 cut short"])
def test_another_file_is_refused(tmp_path, content):
    (tmp_path / "r.npz").write_bytes(content)
    with pytest.raises(RankerError, match="not a ranker"):
        load_ranker(tmp_path / "r.npz")
