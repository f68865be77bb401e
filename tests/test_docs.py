import json
import re
from pathlib import Path

import pytest

from nextword_lsp.cli import BUILDER_COMMANDS, main
from nextword_lsp.languages.location import SHIPPED_MODEL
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
        default = json.dumps(getattr(Settings(), rule.field))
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


def figures_in(page):
    """Maps the row label and the column heading of each number in a page's tables to that number."""
    figures = {}
    for table in re.findall(r"(?:^\|.*\n)+", PAGES[ROOT / page], re.MULTILINE):
        headings, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
        for label, *cells in rows:
            for heading, cell in zip(headings[1:], cells, strict=True):
                if re.fullmatch(r"-?[\d.]+", cell):
                    assert (label, heading) not in figures, f"{page} has two figures for one cell"
                    figures[label, heading] = cell
    return figures


def test_each_figure_of_the_readme_is_that_of_its_own_cell_in_the_benchmarks():
    headlines, benchmarks = figures_in("README.md"), figures_in("docs/benchmarks.md")
    assert len(headlines) > 5
    assert headlines == {cell: benchmarks.get(cell) for cell in headlines}
