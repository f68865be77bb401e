import pytest
from checkpoint import make_network


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A network with a window of 256 tokens. It has one layer, so sliding the window loses nothing."""
    return make_network(tmp_path_factory.mktemp("neural") / "tiny", num_hidden_layers=1)
