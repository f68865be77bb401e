import json
import re
from pathlib import Path

import pytest

from nextword_lsp.cli import BUILDER_COMMANDS, main
from nextword_lsp.model.location import SHIPPED_MODEL
from nextword_lsp.model.reader import Model
from nextword_lsp.settings import RULES, Settings

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
MANUAL = "\n".join(PAGES.values())


@pytest.mark.parametrize("command", [*main.commands, *BUILDER_COMMANDS])
def test_every_command_and_option_is_documented(nextword, command):
    assert f"nextword {command}" in MANUAL
    options = set(re.findall(r"--[a-z-]+", nextword(command, "--help"))) - {"--help"}
    assert not {option for option in options if option not in MANUAL}


def test_the_docs_and_the_extension_have_the_servers_settings_and_defaults():
    manifest = json.loads((ROOT / "editors/vscode/package.json").read_text("utf-8"))
    declared = manifest["contributes"]["configuration"]["properties"]
    for name, rule in RULES.items():
        default = json.dumps(getattr(Settings, rule.field))
        assert json.dumps(declared[f"nextword.{name}"]["default"]) == default
        assert f"| `{name}` | `{default}` |" in PAGES[ROOT / "docs/settings.md"]


def test_links_name_real_files():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
            assert (path.parent / target).exists(), target


def test_the_python_examples_run(capsys):
    for example in re.findall(r"```python\n(.*?)```", PAGES[ROOT / "docs/python.md"], re.DOTALL):
        exec(example, {})
    assert capsys.readouterr().out.startswith("much\n")


def test_the_shipped_model_is_as_its_card_says():
    model, sources = Model(SHIPPED_MODEL), SHIPPED_MODEL.with_name("SOURCES.tsv").read_text("utf-8")
    assert model.order == 5 and SHIPPED_MODEL.stat().st_size <= 40_000_000
    assert min(page.counts.min(initial=2) for page in model.pages()) == 2
    listed = {line.split("\t")[0] for line in sources.splitlines()[1:]}
    assert {row[0] for row in model.info["corpus"]["inputs"]} == {name for name in listed if "/" not in name}


@pytest.mark.parametrize(
    ("row", "list_row", "ghost_row"),
    [
        ("nextword", "nextword", "writers"),
        ("with the network", "nextword with the network", "writers, with the network"),
        ("Presage", "Presage, with its stock model, taught the workspace", None),
    ],
)
def test_the_readmes_figures_are_the_benchmarks(row, list_row, ghost_row):
    def cells(page, name):
        return (
            re.search(rf"^\| {re.escape(name)} \|(.*)\|$", PAGES[ROOT / page], re.M)[1]
            .replace(" ", "")
            .split("|")
        )

    top1, _, _, saved, *_ = cells("docs/benchmarks.md", list_row)
    ghost = cells("docs/benchmarks.md", ghost_row)[:2] if ghost_row else ["", ""]
    assert cells("README.md", row) == [*ghost, top1, saved]
