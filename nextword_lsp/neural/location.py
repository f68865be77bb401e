"""Where the network is, when the user names no folder."""

from pathlib import Path

from platformdirs import user_data_path


def default_network() -> Path:
    return user_data_path("nextword", appauthor=False) / "neural"
