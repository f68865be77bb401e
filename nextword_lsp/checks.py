"""Answers `nextword/check`: tells an editor whether an entry would work, before it is saved in a setting."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nextword_lsp.complete.blocklist import Blocklist
from nextword_lsp.editing.short_forms import ShortForms
from nextword_lsp.model.reader import Model, ModelError
from nextword_lsp.settings import Settings, parse_settings


def check_entry(setting: str, entry: Any, folders: Sequence[Path]) -> str:
    """Returns a sentence that names the problem, or "" if there is none."""
    if setting == "blockedWords":
        is_usable = entry.strip() and not Blocklist([entry]).unusable
        return "" if is_usable else f'"{entry}" cannot be blocked, because it is not made of words.'
    if setting == "modelPath":
        return _check_models(Settings(model_path=entry).resolve_model_paths(folders))
    settings, problem = parse_settings({setting: entry})
    return problem or " ".join(ShortForms(settings.short_forms).problems)


def _check_models(paths: Sequence[Path]) -> str:
    try:
        for path in paths:
            Model(path).close()
    except ModelError as error:
        return str(error)
    return ""
