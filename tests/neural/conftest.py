import pytest
from checkpoint import make_network


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Its window is 256 pieces. With one layer, a window that has slid equals one that is read anew."""
    return make_network(tmp_path_factory.mktemp("neural") / "tiny", num_hidden_layers=1)
