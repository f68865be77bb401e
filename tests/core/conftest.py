import pytest
from support import Writer


@pytest.fixture(scope="module")
def _shared_writer():
    made = Writer()
    yield made
    made.engine.shut_down()


@pytest.fixture
def writer(_shared_writer, typing_speed):
    """Returns a writer with no workspace. A module's tests share it, so that its models open only once."""
    _shared_writer.configure(typingSpeed=typing_speed)
    return _shared_writer


@pytest.fixture
def with_notes(tmp_path):
    """Gives a function that makes a writer whose workspace has one file for each text."""

    def make(*texts, **section):
        for number, text in enumerate(texts):
            (tmp_path / f"note{number}.md").write_text(f"# Note {number}\n\n{text}\n", "utf-8")
        return Writer(tmp_path, **section)

    return make
