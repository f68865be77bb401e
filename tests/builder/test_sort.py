"""The builder's sorting of keys in batches."""

import numpy as np
import pytest

from model_build.ngram.sort import sort_pairs


@pytest.mark.parametrize("size", [1, 40, 600, 100_000])
def test_batches_are_sorted_and_keep_like_keys_together(tmp_path, size):
    chance = np.random.default_rng(0)
    first, second = (chance.zipf(1.3, 5000).astype(np.uint64) + np.uint64(2**63) for _ in range(2))
    given = zip(np.array_split(first, 70), np.array_split(second, 70), strict=True)
    batches = list(sort_pairs(given, size, 2, tmp_path / "runs"))
    found = np.concatenate(batches, axis=1).T.tolist()
    assert found == sorted(np.column_stack([first, second]).tolist())
    groups = [group for keys, _ in batches for group in set((keys >> 2).tolist())]
    assert len(groups) == len(set(groups))
    assert (len(batches) > 1) == (size < len(first))
