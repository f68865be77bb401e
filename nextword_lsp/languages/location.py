"""Gives the paths of the shipped models, and of the user's default model in their data folder."""

from pathlib import Path

from platformdirs import user_data_path

from nextword_lsp.languages.names import ENGLISH

_DATA = Path(__file__).parent.parent / "data"
SHIPPED_MODEL = _DATA / "model.sqlite"
LANGUAGES = _DATA / "languages"
PROFILES = LANGUAGES / "profiles.db"


def shipped_model(language: str) -> Path:
    return SHIPPED_MODEL if language == ENGLISH else LANGUAGES / f"{language}.sqlite"


def is_shipped(path: Path) -> bool:
    return path in (SHIPPED_MODEL, PROFILES) or path.parent == LANGUAGES


def user_model() -> Path:
    return user_data_path("nextword", appauthor=False) / "model.sqlite"


def default_model() -> Path:
    """Returns the model that commands use if none is named: the user's own, or else the English one."""
    return user_model() if user_model().exists() else SHIPPED_MODEL
