"""Offline predictive text. `Predictor` is the public API; docs/python.md describes it."""

import os

# Our matrices are tiny. A pool of threads would only slow numpy's import and spin while idle.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from nextword_lsp.model.reader import ModelError
from nextword_lsp.predictor import Predictor, Suggestion

__version__ = "0.1.0"
__all__ = ["ModelError", "Predictor", "Suggestion"]
