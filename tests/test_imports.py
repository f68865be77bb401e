"""The rules of docs/architecture.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "nextword_lsp"
# From the bottom up. Each package, or module, imports only those before it.
LAYERS = [
    *(
        "text",
        "model",
        "learning",
        "languages",
        "settings",
        "activity",
        "ranking",
        "spelling",
        "neural",
        "complete",
    ),
    *("engine", "editing", "checks", "explain", "predictor", "terminal", "lsp", "cli"),
]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_only_the_lsp_package_knows_the_protocol():
    files = [*(ROOT / "nextword_lsp").rglob("*.py"), *(ROOT / "model_build").rglob("*.py")]
    users = {path for path in files for name in imports_of(path) if name.startswith(("pygls", "lsprotocol"))}
    assert {path.parent.name for path in users} == {"lsp"}


def test_every_package_has_a_layer():
    modules = {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")}
    assert modules - {"__init__", "__main__"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    files = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    ours = {
        name.split(".")[1] for path in files for name in imports_of(path) if name.startswith("nextword_lsp.")
    }
    assert files and ours <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_the_server_loads_nothing_of_the_builder():
    program = "import sys, nextword_lsp.cli, nextword_lsp.lsp.server; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "pygls" in loaded and not {"model_build", "sqlite_utils", "rich"} & set(loaded)


def test_english_is_reached_only_as_the_data_of_a_language():
    files = (ROOT / "nextword_lsp").rglob("*.py")
    users = {
        path.name for path in files if re.search(r"languages(\.| import )english", path.read_text("utf-8"))
    }
    assert users == {"data.py"}
