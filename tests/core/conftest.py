import pytest
from support import Writer


@pytest.fixture(scope="module")
def writer():
    """With no workspace."""
    made = Writer()
    yield made
    made.engine.shut_down()


@pytest.fixture
def with_notes(tmp_path):
    """A writer whose workspace has one file for each text."""

    def make(*texts, **section):
        for number, text in enumerate(texts):
            (tmp_path / f"note{number}.md").write_text(f"# Note {number}\n\n{text}\n", "utf-8")
        return Writer(tmp_path, **section)

    return make
