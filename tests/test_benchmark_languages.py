import pytest

pytest.importorskip("wordfreq")

from benchmarks.languages import is_foreign


@pytest.mark.parametrize(
    ("word", "code", "expected"),
    [
        ("чтобы", "uk", True),
        ("información", "ca", True),
        ("informació", "ca", False),
        ("software", "de", False),
    ],
)
def test_a_word_is_foreign_if_another_language_has_it_far_more_often(word, code, expected):
    assert is_foreign(word, code) == expected
