"""What the `nextword` command itself decides."""

import sys
from types import SimpleNamespace

from nextword_lsp.settings import Settings


def test_try_asks_a_named_model_alone(nextword, build, monkeypatch):
    used, terminal = [], SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr("nextword_lsp.terminal.run_prompt", lambda settings, folders: used.append(settings))
    monkeypatch.setattr(
        "nextword_lsp.cli.sys", SimpleNamespace(stdin=terminal, stdout=terminal, stderr=sys.stderr)
    )
    monkeypatch.setenv("TERM", "xterm")
    model = build("my cat sleeps\n" * 3, "--lines")
    nextword("try", "--model", model)
    nextword("try")
    assert used == [Settings(model_path=str(model), built_in_models=()), Settings()]


def test_train_runs_but_is_not_listed(nextword):
    assert "train" not in nextword("--help") and "ranker" in nextword("train", "--help")
