import pytest
from support import Writer


@pytest.fixture(scope="session")
def writer():
    """The shipped model, with default settings and no workspace."""
    return Writer()
