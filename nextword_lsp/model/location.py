"""Where the model is, when the user names none."""

from pathlib import Path

from platformdirs import user_data_path

SHIPPED_MODEL = Path(__file__).parent.parent / "data" / "model.sqlite"


def user_model() -> Path:
    return user_data_path("nextword", appauthor=False) / "model.sqlite"


def default_model() -> Path:
    return user_model() if user_model().exists() else SHIPPED_MODEL
