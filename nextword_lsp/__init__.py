"""Offline predictive text. `Predictor` is the public API; docs/python.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nextword_lsp.model.reader import ModelError
    from nextword_lsp.predictor import Predictor, Suggestion

__version__ = "0.4.0"
__all__ = ["ModelError", "Predictor", "Suggestion"]

_MODULES = {"ModelError": "model.reader", "Predictor": "predictor", "Suggestion": "predictor"}


def __getattr__(name: str) -> Any:
    """Imports the API lazily. It loads numpy, which must wait until `cli.py` has limited numpy's threads."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
