"""The section that measures autocorrect on typos that real writers made.

The engine and the `editing` package run in this process and see each key as the server would.
"""

from pathlib import Path

from benchmarks.figures import Rows
from benchmarks.recordings import place_in
from model_build.evaluate.editor import CollectingObserver
from model_build.evaluate.typist import place_after
from nextword_lsp.editing.assistant import Assistant, EditorCapabilities
from nextword_lsp.engine import Engine
from nextword_lsp.settings import Settings
from nextword_lsp.text.markdown.blocks import Syntax

_DOCUMENT = "typo.md"


def autocorrect(typos: Path) -> Rows:
    """Types each typo and a space, with autocorrect on and no workspace.

    Each line of the file has a typo, the word that was meant and the text before it, with tabs between.
    `fixed` is the % of typos that become the meant word. `wrong` is the % of changes that give another word.
    """
    cases = [line.split("\t") for line in typos.read_text("utf-8-sig").splitlines()]
    observer = CollectingObserver()
    engine = Engine(observer)
    engine.configure(Settings(auto_correct=True, neural=False), folders=[])
    assistant = Assistant(engine, EditorCapabilities(len, can_edit=True), observer.notice)
    assistant.configure()
    fixed = changed = 0
    for typo, meant, before in cases:
        text = _text_after_typing(engine, assistant, before, typo + " ")
        changed += text != f"{before}{typo} "
        fixed += text.replace("’", "'") == f"{before}{meant} ".replace("’", "'")
    engine.shut_down()
    observer.raise_any_warning()
    wrong_share = (changed - fixed) / max(changed, 1)
    yield f"{len(cases):,} typos", {"fixed": 100 * fixed / len(cases), "wrong": 100 * wrong_share}


def _text_after_typing(engine: Engine, assistant: Assistant, before: str, keys: str) -> str:
    """Types the keys in a new document, applies the edits that they call for, and returns the text."""
    engine.open(_DOCUMENT, before, Syntax.MARKDOWN)
    cursor = place_in(before, len(before))
    for key in keys:
        revision = assistant.edit(_DOCUMENT, [((cursor, cursor), key)])
        cursor = place_after(cursor, key)
    for start, end, text in revision.words:
        assistant.edit(_DOCUMENT, [((start, end), text)])
    text = engine.buffer(_DOCUMENT).text()
    assistant.forget(_DOCUMENT)
    engine.close(_DOCUMENT)
    return text
