"""Reads the word lists in `data/privacy`, which masking and the filter of sensitive phrases use.

The README in that folder describes their format.
"""

import re
from importlib.resources import files
from itertools import product

_BRACES = re.compile(r"\{([^}]*)\}")


def read_data(name: str, extension: str = "txt") -> str:
    return files("nextword_lsp").joinpath(f"data/privacy/{name}.{extension}").read_text("utf-8")


def read_list(name: str) -> list[str]:
    return parse_list(read_data(name))


def parse_list(text: str) -> list[str]:
    """Returns the comma-separated entries of a list, with "kill{|s}" expanded to "kill" and "kills"."""
    entries = re.sub(r"(?m)^#.*", "", text).split(",")
    return [" ".join(form.split()) for entry in entries if entry.strip() for form in _expand_braces(entry)]


def _expand_braces(entry: str) -> list[str]:
    choices = [re.split(r"\s*\|", part) for part in _BRACES.split(entry)]
    return ["".join(chosen) for chosen in product(*choices)]
