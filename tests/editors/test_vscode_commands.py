"""The docs and the VS Code extension's manifest must agree on the titles of its commands."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXTENSION = ROOT / "editors/vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text("utf-8"))
TITLES = {command["title"] for command in MANIFEST["contributes"]["commands"]}


def test_every_command_that_the_docs_name_exists():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *EXTENSION.glob("walkthrough/*.md")]
    text = " ".join(word for page in pages for word in page.read_text("utf-8").split())
    named = set(re.findall(r"\*\*nextword: ([^*]+)\*\*", text))
    assert named and named <= TITLES


def test_the_extensions_page_names_every_command():
    page = (EXTENSION / "README.md").read_text("utf-8")
    assert not {title for title in TITLES if f"**{title}**" not in page}
