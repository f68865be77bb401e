import pytest

from nextword_lsp.text.casing import with_case_of

TYPOS = {"teh": "the", "didnt": "didn't", "thee": "the", "wor": "word", "cafe": "café", "muchteh": "mulch"}


@pytest.fixture(autouse=True)
def known_typos(monkeypatch):
    """These tests are about making a correction, so they do not depend on which words count as typos."""

    def correct(context):
        typed = context.cursor.typed
        return with_case_of(typed, TYPOS[typed.lower()]) if typed.lower() in TYPOS else None

    monkeypatch.setattr("nextword_lsp.editing.assistant.clear_correction", correct)
