"""Where a sentence ends."""

import pytest

from nextword_lsp.text.sentences import last_sentence_start


@pytest.mark.parametrize(
    "text", ["$0Obst, z. B. Birnen", "$0Дома, т.\u00a0к. поздно", "Das ist Plan B.$0 Er geht", "Ja. B.$0 Er"]
)
def test_initials_with_a_space_end_no_sentence(text):
    assert last_sentence_start(text.replace("$0", "")) == text.index("$0")
