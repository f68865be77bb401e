"""Gives the folder of the network, for when the user names none."""

from pathlib import Path

from platformdirs import user_data_path


def default_network() -> Path:
    return user_data_path("nextword", appauthor=False) / "neural"
