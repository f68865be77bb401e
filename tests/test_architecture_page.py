"""The files, classes and functions that docs/architecture.md names exist, and its tables are complete."""

import ast
import re
from pathlib import Path

from test_imports import LAYERS

from nextword_lsp.complete.filter import Refusal

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "nextword_lsp"
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")
CODE_SPANS = set(re.findall(r"`([^`\n]+)`", re.sub(r"(?s)```.*?```", "", PAGE)))

PATH = re.compile(r"[\w./-]+(/|\.py|\.sqlite)|\.ci/\w+")
NAME = re.compile(r"\w+(\.\w+)?|nextword/\w+")
MARKERS = set(re.findall(r'"markers", "(\w+):', (ROOT / "tests/conftest.py").read_text("utf-8")))


def defined_names(body):
    """Yields the functions, classes and variables of a body, and each class's own as `Class.name`."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        if isinstance(node, ast.Assign):
            yield from map(ast.unparse, node.targets)
        if isinstance(node, ast.ClassDef):
            yield from (f"{node.name}.{name}" for name in defined_names(node.body))


def names_in(path):
    """Yields the names that a file defines. Settings and the protocol's names are strings in the code."""
    tree = ast.parse(path.read_text("utf-8"))
    yield from defined_names(tree.body)
    if path.name == "settings.py" or path.parent.name == "lsp":
        yield from (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))


def test_each_file_exists():
    paths = set(filter(PATH.fullmatch, CODE_SPANS))
    missing = [path for path in paths if not ((ROOT / path).exists() or (PACKAGE / path).exists())]
    assert paths and missing == []


def test_each_class_and_function_exists():
    named = {span for span in CODE_SPANS if NAME.fullmatch(span) and not PATH.fullmatch(span)}
    defined = {name for path in PACKAGE.rglob("*.py") for name in names_in(path)}
    assert named and sorted(named - defined - MARKERS) == []


def test_each_refusal_is_listed():
    assert set(map(str, Refusal)) <= CODE_SPANS


def test_the_code_map_has_the_layers_in_their_order():
    assert re.findall(r"(?m)^\| `(\w+)(?:/|\.py)` \|", PAGE) == LAYERS
